//! Reads the fields of one request, in order.

pub struct Request<'a>(std::str::Split<'a, char>);

impl<'a> Request<'a> {
    pub fn new(line: &'a str) -> Self {
        Self(line.split(' '))
    }

    pub fn word(&mut self) -> &'a str {
        self.0.next().expect("a field is missing")
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        from_hex(self.word())
    }

    pub fn list(&mut self) -> Vec<Vec<u8>> {
        self.word().split_terminator(',').map(from_hex).collect()
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    hex::decode(text).expect("a field is not hex")
}
