//! An MCP client on the official Rust SDK. It takes the check, or makes one call.
//!
//! `cargo run -- [--legacy] [--call JSON] (URL | COMMAND...)`

use std::time::Duration;

use rmcp::model::{CallToolRequestParams, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RoleClient, RunningService};
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use serde_json::{Value, from_value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Client = RunningService<RoleClient, ClientConfig>;

async fn connect(server: &[String], legacy: bool) -> Result<Client> {
    // A ClientConfig declines every form. A real client implements ClientHandler, and asks its user.
    let config = ClientConfig::new(
        from_value(json!({ "elicitation": { "form": {} } }))?,
        Implementation::new("example-rust", "0.1.0"),
    );
    let lifecycle = if legacy {
        ClientLifecycleMode::Initialize
    } else {
        ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: None,
        }
    };
    let (program, args) = server
        .split_first()
        .ok_or("give a URL, or the server's command")?;
    if program.starts_with("http://") || program.starts_with("https://") {
        let transport = StreamableHttpClientTransport::from_uri(program.as_str());
        return Ok(config.serve_with_lifecycle(transport, lifecycle).await?);
    }
    let mut command = tokio::process::Command::new(program);
    command.args(args);
    let transport = TokioChildProcess::new(command)?;
    Ok(config.serve_with_lifecycle(transport, lifecycle).await?)
}

async fn send(client: &Client, method: &str, params: Value) -> Result<Value> {
    Ok(match method {
        "tools/list" => json!(client.list_all_tools().await?),
        "tools/call" => json!(client.call_tool(from_value(params)?).await?),
        "resources/read" => json!(client.read_resource(from_value(params)?).await?),
        "prompts/get" => json!(client.get_prompt(from_value(params)?).await?),
        "completion/complete" => json!(client.complete(from_value(params)?).await?),
        _ => return Err(format!("this client does not send {method}").into()),
    })
}

async fn take_step(client: &Client, step: &Value) -> Result<Value> {
    let method = step["method"].as_str().ok_or("no method")?;
    let timeout = Duration::from_millis(step["timeoutMs"].as_u64().ok_or("no timeoutMs")?);
    tokio::time::timeout(timeout, send(client, method, step["params"].clone())).await?
}

async fn take_check(server: &[String], legacy: bool) -> Result<()> {
    let mut answer = json!({});
    // Some steps end the connection.
    for _ in 0..10 {
        let client = connect(server, legacy).await?;
        loop {
            let next = CallToolRequestParams::new("next-check-step")
                .with_arguments(from_value(answer.clone())?);
            let Ok(reply) = client.call_tool(next).await else {
                break;
            };
            let step = reply
                .structured_content
                .ok_or("next-check-step gave no step")?;
            if step["done"] == true {
                client.cancel().await?;
                return Ok(());
            }
            answer = match take_step(&client, &step).await {
                Ok(result) => json!({ "step": step["step"], "result": result.to_string() }),
                Err(error) => json!({ "step": step["step"], "error": error.to_string() }),
            };
        }
    }
    Err("the connection keeps failing".into())
}

async fn call_once(server: &[String], legacy: bool, params: &str) -> Result<()> {
    let client = connect(server, legacy).await?;
    client.list_all_tools().await?;
    let result = send(&client, "tools/call", params.parse()?).await?;
    let info = client.peer_info().ok_or("no revision was agreed")?;
    println!("{} {result}", info.protocol_version);
    client.cancel().await?;
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let legacy = args.first().is_some_and(|flag| flag == "--legacy");
    match &args[usize::from(legacy)..] {
        [flag, params, server @ ..] if flag == "--call" => call_once(server, legacy, params).await,
        server => take_check(server, legacy).await,
    }
}
