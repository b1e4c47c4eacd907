use wavelens_protocol::content::{EXAMPLES, Example, LESSONS};
use wavelens_protocol::link::{self, LinkError, MAX_UNPACKED_BYTES};
use wavelens_protocol::listing::Kind;
use wavelens_protocol::state::{Column, Job, Language, Place, Side, State, View};

/// A state in which nothing has its default.
fn unusual() -> State {
    let place = Place { side: Side::B, function: 1, line: 7 };
    State {
        job: Job {
            source: "; naïve & <b>#100%</b>\r\n\ts_nop 0".into(),
            language: Some(Language::Assembly),
            columns: [
                Column::from_command("-mattr=+wavefrontsize64,-vopd -O1", "gfx1030"),
                Column::new("gfx90a:xnack-"),
            ],
            show_ir: true,
            as_written: true,
            off: vec![place, Place { side: Side::A, function: 0, line: 2 }],
        },
        view: View::Timeline,
        hidden: vec![Kind::Hint, Kind::Nop],
        differences_only: true,
        selected: Some(place),
        lesson: Some("vmcnt".into()),
        exercise: true,
        embed: true,
    }
}

#[test]
fn a_link_restores_everything() {
    let named = EXAMPLES.iter().map(Example::state).chain(LESSONS.iter().map(|lesson| lesson.state()));
    for state in named.chain(LESSONS.iter().map(|lesson| lesson.exercise_state())).chain([unusual()]) {
        assert_eq!(link::decode(&link::encode(&state).unwrap()), Ok(state));
    }
}

#[test]
fn links_of_the_first_release_open() {
    let mut links = include_str!("first-release.txt").lines();
    assert_eq!(link::decode(links.next().unwrap()), Ok(unusual()));
    let shader = link::decode(links.next().unwrap()).unwrap();
    assert!(shader.job.source.starts_with("; Squared exponential fog") && shader.job.source.ends_with("; edited\n"));
    for named in links {
        assert!(!link::decode(named).unwrap().job.source.is_empty(), "{named}");
    }
}

#[test]
fn a_script_can_write_one() {
    let state = link::decode("https://example.org/x/#src=s_nop%200%0A&a=gfx900&b=gfx942&later=1").unwrap();
    assert_eq!(state.job, Job::new("s_nop 0\n", "gfx900", "gfx942"));
}

#[test]
fn a_shader_of_thirty_lines_takes_under_a_thousand_characters() {
    let mut state = Example::named("fog").unwrap().state();
    state.job.source = format!("{}; edited\n", state.job.source).into();
    assert!(state.job.source.lines().count() >= 30);
    assert!(link::encode(&state).unwrap().len() < 900);
}

#[test]
fn a_cut_or_altered_link_never_opens_as_something_else() {
    let whole = link::encode(&unusual()).unwrap();
    for at in 0..whole.len() {
        assert!(link::decode(&whole[..at]).is_err(), "cut at {at}");
        let mut altered = whole.clone();
        altered.replace_range(at..=at, if &whole[at..=at] == "A" { "B" } else { "A" });
        assert!(link::decode(&altered).map_or(true, |state| state == unusual()), "altered at {at}");
    }
}

#[test]
fn too_much_source_is_refused() {
    let job = Job::new(&" ".repeat(MAX_UNPACKED_BYTES + 1), "gfx1100", "gfx1150");
    assert_eq!(link::encode(&State { job, ..State::default() }), Err(LinkError::TooLarge));
}
