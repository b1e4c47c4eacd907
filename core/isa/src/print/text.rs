//! Appends words and numbers without the formatting machinery, which would take most of the printer's time.

pub(super) trait Text {
    fn text(&mut self, text: &str) -> &mut Self;
    fn digits<const RADIX: u64>(&mut self, number: u64) -> &mut Self;

    fn flag(&mut self, on: bool, text: &str) -> &mut Self {
        if on { self.text(text) } else { self }
    }

    fn decimal(&mut self, number: i64) -> &mut Self {
        self.flag(number < 0, "-").digits::<10>(number.unsigned_abs())
    }

    fn hex(&mut self, number: u64) -> &mut Self {
        self.text("0x").digits::<16>(number)
    }

    fn signed_hex(&mut self, number: i64) -> &mut Self {
        self.flag(number < 0, "-").hex(number.unsigned_abs())
    }

    /// `name` and the number, unless that is zero.
    fn nonzero(&mut self, name: &str, number: i64) -> &mut Self {
        if number == 0 { self } else { self.text(name).decimal(number) }
    }

    /// `name[a,b,c]`, of `count` fields of `width` bits each.
    fn list(&mut self, name: &str, bits: u32, count: usize, width: usize) -> &mut Self {
        self.text(name).text("[");
        for index in 0..count {
            self.flag(index > 0, ",").decimal((bits >> (index * width) & ((1 << width) - 1)).into());
        }
        self.text("]")
    }
}

impl Text for String {
    #[inline]
    fn text(&mut self, text: &str) -> &mut String {
        self.push_str(text);
        self
    }

    fn digits<const RADIX: u64>(&mut self, number: u64) -> &mut String {
        if number >= RADIX {
            self.digits::<RADIX>(number / RADIX);
        }
        self.push(char::from(b"0123456789abcdef"[(number % RADIX) as usize] & 0x7f));
        self
    }
}
