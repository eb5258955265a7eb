use std::str::FromStr;

/// A number that was typed, with its unit.
///
/// ```
/// use dragger_core::internal::Amount;
///
/// assert_eq!(["20cm", "0,2 m", "1/5m"].map(|text| text.parse()), [Ok(Amount::Metres(0.2)); 3]);
/// assert_eq!("150%".parse(), Ok(Amount::Factor(1.5)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Amount {
    /// With no unit: whichever the stroke measures in.
    Plain(f64),
    /// From `m`, `cm` or `mm`.
    Metres(f64),
    /// From `d`, `deg` or `°`.
    Degrees(f64),
    /// From `x` or `%`.
    Factor(f64),
}

impl Amount {
    /// The most letters that one takes.
    pub const LONGEST: usize = 24;

    /// Whether a letter can be the first of one.
    pub fn starts_with(letter: char) -> bool {
        letter.is_ascii_digit() || ".,-".contains(letter)
    }
}

impl FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const LARGEST: f64 = 1e6;
        let text = text.trim().to_lowercase().replace(',', ".");
        let (number, unit) = text.split_at(
            text.find(|letter: char| !(Self::starts_with(letter) || "/ ".contains(letter))).unwrap_or(text.len()),
        );
        let (upper, lower) = number.split_once('/').unwrap_or((number, "1"));
        let value =
            upper.trim().parse::<f64>().ok().zip(lower.trim().parse::<f64>().ok()).map(|(upper, lower)| upper / lower);
        let value = value.filter(|value| value.abs() <= LARGEST).ok_or("Type a number such as 0.2, 20cm or 1/4")?;
        Ok(match unit {
            "" => Self::Plain(value),
            "m" => Self::Metres(value),
            "c" | "cm" => Self::Metres(value / 100.0),
            "mm" => Self::Metres(value / 1000.0),
            "d" | "de" | "deg" | "°" => Self::Degrees(value),
            "x" => Self::Factor(value),
            "%" => Self::Factor(value / 100.0),
            _ => return Err("The units are m, cm, mm, deg, x and %"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Amount::{self, *};

    #[test]
    fn numbers_are_read_as_people_type_them_and_nothing_else_is() {
        let read = |text: &str| text.parse::<Amount>().ok();
        assert_eq!(
            [".5", "0,5", "1/2", " 1 / 2 ", "5.", "-3"].map(read),
            [0.5, 0.5, 0.5, 0.5, 5.0, -3.0].map(|value| Some(Plain(value)))
        );
        assert_eq!(
            ["250MM", "45°", "-15 deg", "2x"].map(read),
            [Metres(0.25), Degrees(45.0), Degrees(-15.0), Factor(2.0)].map(Some)
        );
        assert_eq!(["", "-", "1/0", "0/0", "1,000.5", "1 1/2", "2ft", "1e9", "99999999"].map(read), [None; 9]);
    }
}
