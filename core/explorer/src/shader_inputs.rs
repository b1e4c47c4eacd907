//! Decodes the two registers with which a driver tells the hardware what a pixel shader reads.

use wavelens_protocol::listing::Term;

/// By bit, with the number of VGPRs that each fills.
const INPUTS: [(&str, u32); 16] = [
    ("PERSP_SAMPLE", 2),
    ("PERSP_CENTER", 2),
    ("PERSP_CENTROID", 2),
    ("PERSP_PULL_MODEL", 3),
    ("LINEAR_SAMPLE", 2),
    ("LINEAR_CENTER", 2),
    ("LINEAR_CENTROID", 2),
    ("LINE_STIPPLE_TEX", 1),
    ("POS_X_FLOAT", 1),
    ("POS_Y_FLOAT", 1),
    ("POS_Z_FLOAT", 1),
    ("POS_W_FLOAT", 1),
    ("FRONT_FACE", 1),
    ("ANCILLARY", 1),
    ("SAMPLE_COVERAGE", 1),
    ("POS_FIXED_PT", 1),
];

pub(crate) fn decode((enabled, addressed): (u32, u32)) -> Vec<Term> {
    let inputs = |mask: u32| (0..).zip(INPUTS).filter(move |(bit, _)| mask >> bit & 1 == 1).map(|(_, input)| input);
    let computed: Vec<_> = inputs(enabled).map(|(name, _)| format!("`{name}`")).collect();
    let mut next = 0;
    let place = |(name, count): (&str, u32)| {
        next += count;
        match count {
            1 => format!("`{name}` in v{}", next - 1),
            _ => format!("`{name}` in v[{}:{}]", next - count, next - 1),
        }
    };
    let placed: Vec<_> = inputs(addressed).map(place).collect();
    vec![
        Term::new(
            format!("SPI_PS_INPUT_ENA = {enabled:#x}"),
            format!("The hardware computes {}.", computed.join(", ")),
        ),
        Term::new(format!("SPI_PS_INPUT_ADDR = {addressed:#x}"), format!("The shader expects {}.", placed.join(", "))),
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_input_that_is_not_computed_still_takes_its_registers() {
        let terms = super::decode((0x102, 0x103));
        assert_eq!(terms[0].meaning, "The hardware computes `PERSP_CENTER`, `POS_X_FLOAT`.");
        assert!(terms[1].meaning.ends_with("`PERSP_CENTER` in v[2:3], `POS_X_FLOAT` in v4."));
    }
}
