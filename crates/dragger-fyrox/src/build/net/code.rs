use renet_netcode::generate_random_bytes;
use std::fmt::{self, Display};
use std::str::FromStr;

/// It lacks I, L, O and U, which are easily misread.
const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 16;

/// What a guest must know to get in. Everything that is sent is encrypted by it.
///
/// ```
/// use dragger_fyrox::build::net::JoinCode;
///
/// let code: JoinCode = "7k2m 9xqo-4tvb c3hd".parse()?;
/// assert_eq!(code.to_string(), "7K2M-9XQ0-4TVB-C3HD");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct JoinCode(String);

impl JoinCode {
    /// A new one, of 80 random bits.
    pub fn random() -> Self {
        let letter = |byte: u8| char::from(LETTERS[usize::from(byte) % LETTERS.len()]);
        Self(generate_random_bytes::<LENGTH>().map(letter).iter().collect())
    }
}

impl FromStr for JoinCode {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let letter = |typed: char| match typed.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        };
        let code: String = typed.chars().filter(|typed| typed.is_alphanumeric()).map(letter).collect();
        let is_a_code = code.len() == LENGTH && code.bytes().all(|letter| LETTERS.contains(&letter));
        let problem =
            || format!("A join code has {LENGTH} letters and digits, as in 7K2M-9XQ0-4TVB-C3HD. Ask the host for it.");
        is_a_code.then_some(Self(code)).ok_or_else(problem)
    }
}

impl Display for JoinCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&[0, 4, 8, 12].map(|first| &self.0[first..first + 4]).join("-"))
    }
}

/// It stays out of logs.
impl fmt::Debug for JoinCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JoinCode")
    }
}
