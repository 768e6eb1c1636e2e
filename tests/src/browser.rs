//! A real Chromium, driven over its DevTools pipe. It can reach nothing but loopback.

use std::{
    io::{BufRead, BufReader, Write},
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Command,
};

use serde_json::{Value, json};

use crate::{DEADLINE, Finished, Process, World, eventually, until};

/// One tab. Dropping it kills the browser.
pub struct Browser {
    pipe: BufReader<UnixStream>,
    session: Option<Value>,
    calls: u64,
    /// What pages have logged as errors, which includes all that their security policy blocked.
    pub errors: Vec<String>,
    _process: Process,
}

impl Browser {
    /// Starts the Chromium on the path.
    pub fn new(world: &World) -> Self {
        let (ours, theirs) = UnixStream::pair().unwrap();
        ours.set_read_timeout(Some(DEADLINE)).unwrap();
        let mut command = Command::new("sh");
        command.args([
            "-c",
            r#"exec "$(command -v chromium || command -v chromium-browser)" "$@" 3<&0 4<&0 </dev/null"#,
            "sh",
        ]);
        // Its sandbox needs rights that neither root nor a container has.
        command.args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--remote-debugging-pipe",
        ]);
        command.args(["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);
        command.args(["--disable-background-networking", "--disable-component-update", "--no-first-run"]);
        command.arg(format!("--user-data-dir={}", world.folder().join("chromium").display()));
        command.env("HOME", world.folder()).env("TMPDIR", world.folder()).stdin(OwnedFd::from(theirs));
        let _process = Process::spawn_with_input(&mut command, world.folder());
        drop(command);

        let mut browser = Self { pipe: BufReader::new(ours), session: None, calls: 0, errors: Vec::new(), _process };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = Some(
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take(),
        );
        for domain in ["Log", "Runtime"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.resize(1280, 800);
        browser
    }

    /// Sends a command. Its result is null if it failed, as one does while a page is being replaced.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        self.pipe.get_mut().write_all(format!("{message}\0").as_bytes()).expect("Chromium is on the path, and runs");
        loop {
            let mut bytes = Vec::new();
            self.pipe.read_until(0, &mut bytes).expect("Chromium answers");
            let mut answer: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium is on the path, and runs")).unwrap();
            if answer["id"] == self.calls {
                return answer["result"].take();
            }
            if answer["params"]["entry"]["level"] == "error" || answer["method"] == "Runtime.exceptionThrown" {
                self.errors.push(answer["params"].to_string());
            }
        }
    }

    /// The value of some JavaScript in the page.
    pub fn eval(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}))["result"]["value"]
            .take()
    }

    /// Does something that leads to another page, and waits for that to load.
    fn navigating(&mut self, act: impl FnOnce(&mut Self)) {
        self.eval("window.left = true");
        act(self);
        until("the next page has loaded", || self.eval("!window.left && document.readyState == 'complete'") == true);
    }

    /// Opens a URL.
    pub fn open(&mut self, url: &str) {
        self.navigating(|browser| drop(browser.call("Page.navigate", json!({"url": url}))));
    }

    /// Clicks, with the mouse, the first link or button whose text has `text`, and waits for the page that follows.
    #[track_caller]
    pub fn click(&mut self, text: &str) {
        let find = format!(
            "(() => {{ const it = [...document.querySelectorAll('a, button')].find(it => it.innerText.includes({}));
              it.scrollIntoView({{block: 'center'}}); const box = it.getClientRects()[0];
              return [box.x + box.width / 2, box.y + box.height / 2]; }})()",
            json!(text)
        );
        let at =
            eventually(&format!("the page has {text:?} to click"), || Some(self.eval(&find)).filter(Value::is_array));
        self.navigating(|browser| {
            for event in ["mousePressed", "mouseReleased"] {
                browser.call(
                    "Input.dispatchMouseEvent",
                    json!({"type": event, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}),
                );
            }
        });
    }

    /// Scrolls to what a selector finds, and rests the mouse on it.
    pub fn point_at(&mut self, selector: &str) {
        let at = self.eval(&format!(
            "(it => (it.scrollIntoView({{block: 'center'}}), it.getBoundingClientRect().toJSON()))(document.querySelector({}))",
            json!(selector)
        ));
        let [x, y] = ["x", "y"].map(|name| at[name].as_f64().expect("the page has that") + 5.0);
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
    }

    /// Presses a key, such as `Tab` or `/`.
    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            _ => (0, key),
        };
        for event in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": event, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    /// Presses Tab until the focus is on something whose name or text is `name`.
    #[track_caller]
    pub fn tab_to(&mut self, name: &str) {
        let is_there =
            format!("[document.activeElement.name, document.activeElement.innerText].includes({})", json!(name));
        let reached = (0..100).any(|_| {
            self.eval(&is_there) == true || {
                self.press("Tab");
                false
            }
        });
        assert!(reached, "the keyboard cannot reach {name:?}");
    }

    /// Types where the focus is, presses Enter, and waits for the page that follows.
    pub fn enter(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
        self.navigating(|browser| browser.press("Enter"));
    }

    /// All that the page shows.
    pub fn text(&mut self) -> String {
        self.eval("document.body.innerText").as_str().unwrap_or_default().into()
    }

    /// Waits, without reloading, until the page shows `text`.
    #[track_caller]
    pub fn shows(&mut self, text: &str) {
        until(&format!("the page shows {text:?}"), || self.text().contains(text));
    }

    /// Sets the size of the window.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
        );
    }

    /// Asks for `light` or `dark`.
    pub fn prefer(&mut self, scheme: &str) {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
    }

    /// Saves a picture of the page as `NAME.png`, if `DURABLE_TEST_SCREENSHOTS` names a folder for it.
    pub fn screenshot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("DURABLE_TEST_SCREENSHOTS") else { return };
        let size = self.eval("[innerWidth, Math.min(document.body.offsetHeight, 1600)]");
        let clip = json!({"x": 0, "y": 0, "width": size[0], "height": size[1], "scale": 1});
        let picture = self.call("Page.captureScreenshot", json!({"clip": clip, "captureBeyondViewport": true}));
        let file = std::path::Path::new(&folder).join(name);
        std::fs::write(&file, picture["data"].as_str().unwrap()).unwrap();
        Finished::of(Command::new("sh").args(["-c", r#"base64 -d "$0" > "$0.png" && rm "$0""#]).arg(file)).ok();
    }
}
