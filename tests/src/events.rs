//! A reader of server-sent events.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use serde_json::Value;

use crate::{Api, DEADLINE};

/// An open stream. Each item is an event's id, if it has one, its name and its data.
pub struct Events {
    /// The status line and the headers, in lower case.
    pub head: String,
    reader: BufReader<TcpStream>,
}

impl Api {
    /// Opens a stream. It speaks HTTP/1.0, so that the body is not in chunks.
    #[track_caller]
    pub fn events(&self, path: &str) -> Events {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        stream.write_all(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes()).unwrap();
        let mut events = Events { head: String::new(), reader: BufReader::new(stream) };
        events.head = events.paragraph().join("\n").to_lowercase();
        assert!(events.head.contains(" 200 ") && events.head.contains("text/event-stream"), "{}", events.head);
        events
    }
}

impl Events {
    fn paragraph(&mut self) -> Vec<String> {
        (&mut self.reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect()
    }
}

impl Iterator for Events {
    type Item = (Option<u64>, String, Value);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let lines = Some(self.paragraph()).filter(|lines| !lines.is_empty())?;
            let field = |name: &str| lines.iter().find_map(|line| line.strip_prefix(name));
            if let Some(name) = field("event: ") {
                let data = serde_json::from_str(field("data: ").unwrap()).unwrap();
                return Some((field("id: ").map(|id| id.parse().unwrap()), name.into(), data));
            }
        }
    }
}
