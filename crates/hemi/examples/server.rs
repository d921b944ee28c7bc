//! A tokio server that gives each request an isolate of its own. It listens on a free loopback port, sends itself
//! some requests, and ends; with `--serve` it keeps listening.

use hemi::{Context, CreateParams, Error, Global, Isolate, Local};
use std::io;
use std::net::SocketAddr;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

const HANDLER: &str = "async path => {
    globalThis.visits = (globalThis.visits ?? 0) + 1;
    return `hello, ${await findUser(Number(path.slice(1)))}: visit ${visits}`;
}";
const MAX_HEAD_BYTES: u64 = 8192;

/// Stands for a database.
async fn find_user(id: usize) -> Result<&'static str, String> {
    tokio::time::sleep(Duration::from_millis(5)).await;
    ["Ada", "Grace"].get(id).copied().ok_or_else(|| format!("no user {id}"))
}

async fn render(path: &str) -> Result<String, Error> {
    let mut isolate = Isolate::new(CreateParams { heap_limit: 32 << 20, can_block: false, ..Default::default() })?;
    let context = Context::new(&mut isolate);
    isolate.set_timeout(Duration::from_secs(10));
    let promise: Global = isolate.scope(&context, |scope| {
        let find_user = scope.async_function("findUser", find_user);
        scope.global().set(scope, "findUser", find_user)?;
        scope.eval::<Local>(HANDLER)?.invoke(scope, (path,))
    })?;
    isolate.resolve(&context, &promise).await
}

async fn respond(mut stream: TcpStream) -> io::Result<()> {
    let mut lines = BufReader::new((&mut stream).take(MAX_HEAD_BYTES)).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}
    let (status, body) = match render(request.split(' ').nth(1).unwrap_or("/")).await {
        Ok(body) => ("200 OK", body),
        Err(error) => ("500 Internal Server Error", error.to_string()),
    };
    let head = format!("HTTP/1.0 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).await
}

async fn serve(listener: TcpListener) -> io::Result<()> {
    loop {
        tokio::spawn(respond(listener.accept().await?.0));
    }
}

async fn get(address: SocketAddr, path: &str) -> io::Result<String> {
    let (mut stream, mut response) = (TcpStream::connect(address).await?, String::new());
    stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await?;
    stream.read_to_string(&mut response).await?;
    Ok(response.split_once("\r\n\r\n").unwrap_or_default().1.to_owned())
}

#[tokio::main]
async fn main() -> io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    println!("listening at http://{address}/0");
    if std::env::args().any(|argument| argument == "--serve") {
        return serve(listener).await;
    }
    tokio::spawn(serve(listener));
    let bodies: [_; 3] = tokio::try_join!(get(address, "/0"), get(address, "/1"), get(address, "/2"))?.into();
    println!("{bodies:#?}");
    assert_eq!(bodies, ["hello, Ada: visit 1", "hello, Grace: visit 1", "Error: no user 2"]);
    Ok(())
}
