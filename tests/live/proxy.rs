//! An HTTP and SOCKS5 proxy on loopback. Whatever it is asked for, it leads to one port there.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};

pub struct Proxy {
    pub address: String,
    logins: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let proxy = Self { address, logins: Arc::default() };
        let logins = Arc::clone(&proxy.logins);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let logins = Arc::clone(&logins);
                thread::spawn(move || serve(&client, port, &logins));
            }
        });
        proxy
    }

    /// If it has been used since the last call: as `name:password`, or empty for nobody.
    pub fn used_by(&self) -> Option<String> {
        std::mem::take(&mut *self.logins.lock().unwrap()).pop()
    }
}

fn serve(mut client: &TcpStream, port: u16, logins: &Mutex<Vec<String>>) -> io::Result<()> {
    let mut reader = BufReader::new(client);
    let (login, granted): (_, &[u8]) = if reader.fill_buf()?.starts_with(&[5]) {
        (socks(&mut reader, client)?, &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
    } else {
        (connect(&mut reader), b"HTTP/1.1 200 OK\r\n\r\n")
    };
    logins.lock().unwrap().push(login);
    let server = TcpStream::connect(("127.0.0.1", port))?;
    client.write_all(granted)?;
    thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut &server, &mut client));
        let _ = io::copy(&mut reader, &mut &server);
        server.shutdown(Shutdown::Both)
    })
}

/// Reads a CONNECT request, and returns its login.
fn connect(reader: &mut impl BufRead) -> String {
    let mut login = Vec::new();
    for line in reader.lines().map_while(Result::ok).take_while(|it| !it.is_empty()) {
        if let Some(encoded) = line.strip_prefix("Proxy-Authorization: Basic ") {
            login = BASE64_STANDARD.decode(encoded).unwrap();
        }
    }
    String::from_utf8(login).unwrap()
}

/// Goes through SOCKS5's handshake up to the last reply, and returns the login.
fn socks(reader: &mut impl Read, mut client: &TcpStream) -> io::Result<String> {
    const PASSWORD: u8 = 2;
    const IPV4: u8 = 1;
    bytes(reader, 1)?;
    let mut login = Vec::new();
    if counted(reader)?.contains(&PASSWORD) {
        client.write_all(&[5, PASSWORD])?;
        bytes(reader, 1)?;
        login = [counted(reader)?, counted(reader)?].join(&b':');
        client.write_all(&[1, 0])?;
    } else {
        client.write_all(&[5, 0])?;
    }
    let _host = if bytes(reader, 4)?[3] == IPV4 { bytes(reader, 4)? } else { counted(reader)? };
    let _port = bytes(reader, 2)?;
    Ok(String::from_utf8(login).unwrap())
}

fn bytes(reader: &mut impl Read, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Bytes that follow their count.
fn counted(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let count = bytes(reader, 1)?[0];
    bytes(reader, count)
}
