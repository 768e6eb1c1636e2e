//! Just enough of an HTTP client to send the product's API any request, well-formed or not.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::Value;

use crate::{Process, eventually};

/// The HTTP API of a process that a test started.
pub struct Api {
    /// `HOST:PORT`
    pub address: String,
    /// Sent with every request.
    pub headers: Vec<(&'static str, String)>,
}

/// What it answered.
#[derive(Debug)]
pub struct Answer {
    /// The status code.
    pub status: u16,
    /// The status line and the headers, in lower case.
    pub head: String,
    /// The body.
    pub body: String,
}

impl Api {
    /// Waits until the process has logged its address.
    #[track_caller]
    pub fn of(process: &Process) -> Self {
        let logged = || {
            Some(
                process
                    .log()
                    .split_once("the HTTP API are on http://")?
                    .1
                    .split_once('\n')?
                    .0
                    .replace("0.0.0.0", "127.0.0.1"),
            )
        };
        let address = eventually("it listens", logged);
        Self { headers: vec![("Host", address.clone())], address }
    }

    /// The same, with a header added or replaced.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let others = self.headers.iter().filter(|(other, _)| *other != name).cloned();
        Self { address: self.address.clone(), headers: others.chain([(name, value.into())]).collect() }
    }

    /// `GET`
    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "")
    }

    /// `POST`
    pub fn post(&self, path: &str, body: impl ToString) -> Answer {
        self.send("POST", path, &body.to_string())
    }

    /// Any method.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Answer {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let request = format!(
            "{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        // A server that refuses a request need not read all of it.
        stream.write_all(request.as_bytes()).ok();
        stream.read_to_end(&mut answer).ok();
        let answer = String::from_utf8(answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap_or_else(|| panic!("{method} {path} got {answer:?}"));
        Answer { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }
}

impl Answer {
    /// The body, which must have come with this status.
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{self:?}");
        if status == 204 { Value::Null } else { serde_json::from_str(&self.body).unwrap() }
    }

    /// Checks that it is a problem with this status and code, and gives its detail.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> String {
        let problem = self.json(status);
        assert!(self.head.contains("content-type: application/problem+json"), "{self:?}");
        assert!(problem["code"] == code && problem["status"] == status, "{self:?}");
        problem["detail"].as_str().unwrap().into()
    }
}
