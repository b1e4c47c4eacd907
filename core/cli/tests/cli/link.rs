use crate::wavelens;

#[test]
fn a_link_gives_back_its_source() {
    let source = "; naïve & 100%\ns_endpgm\n";
    let link = wavelens(&["link", "-", "-a", "gfx906", "--site", "https://example.org/lens/"], source).stdout;
    assert!(link.starts_with("https://example.org/lens/#v1/"), "{link}");
    assert_eq!(wavelens(&["link", link.trim()], "").stdout, source);
}

#[test]
fn a_compiler_explorer_link_gives_its_source() {
    for link in include_str!("../../../explorer/tests/godbolt.txt").lines() {
        assert!(wavelens(&["link", link], "").stdout.contains("@from_a_link"), "{link}");
    }
}

#[test]
fn a_damaged_link_and_an_unknown_target_are_named() {
    let damaged = wavelens(&["link", "#v1/ZdZBCsIwEAXQ"], "");
    assert!(damaged.status == 2 && damaged.stderr.contains("damaged"));
    let unknown = wavelens(&["link", "-", "-b", "gfx9999"], "");
    assert!(unknown.status == 2 && unknown.stderr.contains("gfx9999"));
}
