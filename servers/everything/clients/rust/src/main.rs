//! An MCP client on the official Rust SDK. It takes the check, or makes one call.
//!
//! `cargo run -- [--legacy] [--call JSON] (URL | COMMAND...)`

use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, ClientConfig, Implementation, ProtocolVersion,
    ResourceUpdatedNotificationParam,
};
use rmcp::service::{
    ClientLifecycleMode, ClientServiceExt, NotificationContext, RoleClient, RunningService,
};
use rmcp::transport::auth::{
    AuthClient, AuthorizationCallback, AuthorizationManager, WWWAuthenticateParams,
};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{ClientHandler, ServiceError};
use serde_json::{Value, from_value, json};
use tokio::sync::watch;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Client = RunningService<RoleClient, Handler>;

const REDIRECT: &str = "http://127.0.0.1/callback";

/// By default a handler declines every form. A real client asks its user.
struct Handler {
    config: ClientConfig,
    /// The latest update of a subscribed resource.
    updates: watch::Sender<Value>,
    oauth: Option<(reqwest::Url, AuthClient<reqwest::Client>)>,
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        self.config.clone()
    }

    async fn on_resource_updated(
        &self,
        params: ResourceUpdatedNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.updates.send_replace(json!(params));
    }
}

async fn connect(server: &[String], legacy: bool) -> Result<Client> {
    let mut handler = Handler {
        config: ClientConfig::new(
            from_value(json!({ "elicitation": { "form": {} } }))?,
            Implementation::new("example-rust", "0.1.0"),
        ),
        updates: watch::Sender::default(),
        oauth: None,
    };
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
        let manager = AuthorizationManager::new(program).await?;
        // The SDK's own default. A connection whose stream was left unread is slow to use again.
        let plain = reqwest::Client::builder()
            .pool_max_idle_per_host(0)
            .build()?;
        let http = AuthClient::new(plain, manager);
        handler.oauth = Some((program.parse()?, http.clone()));
        let config = StreamableHttpClientTransportConfig::with_uri(program.as_str());
        let transport = StreamableHttpClientTransport::with_client(http, config);
        return Ok(handler.serve_with_lifecycle(transport, lifecycle).await?);
    }
    let mut command = tokio::process::Command::new(program);
    command.args(args);
    let transport = TokioChildProcess::new(command)?;
    Ok(handler.serve_with_lifecycle(transport, lifecycle).await?)
}

/// The SDK refreshes a token by itself, and leaves any other challenge to the client.
async fn authorize(client: &Client, challenge: &str) -> Result<()> {
    let (url, http) = client.service().oauth.as_ref().ok_or("not on HTTP")?;
    let mut manager = http.auth_manager.lock().await;
    let wanted = WWWAuthenticateParams::parse(challenge, url);
    let scope = wanted.scope.as_deref().unwrap_or_default();
    let page = if wanted.is_insufficient_scope() {
        manager.request_scope_upgrade(scope).await?
    } else {
        let found = manager
            .resolve_metadata_from_challenge(Some(challenge))
            .await?;
        manager.set_metadata(found.metadata);
        let scopes: Vec<&str> = scope.split_whitespace().collect();
        manager
            .register_client("example-rust", REDIRECT, &scopes)
            .await?;
        manager.get_authorization_url(&scopes).await?
    };
    // The check's issuer approves at once. A real client opens a browser.
    let browser = reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .build()?;
    let response = browser.get(page).send().await?;
    let location = response.headers().get("location").ok_or("no redirect")?;
    let back = AuthorizationCallback::from_redirect_url(location.to_str()?)?;
    manager
        .exchange_code_for_token_with_issuer(&back.code, &back.csrf_token, back.issuer.as_deref())
        .await?;
    Ok(())
}

async fn call_tool(client: &Client, params: CallToolRequestParams) -> Result<Value> {
    let first = client.call_tool(params.clone()).await;
    let Some(challenge) = first.as_ref().err().and_then(ServiceError::auth_challenge) else {
        return Ok(json!(first?));
    };
    authorize(client, challenge).await?;
    Ok(json!(client.call_tool(params).await?))
}

#[expect(deprecated, reason = "a 2025 server has no other way")]
async fn subscribe(client: &Client, params: Value) -> Result<Value> {
    let mut updates = client.service().updates.subscribe();
    client.subscribe(from_value(params.clone())?).await?;
    updates.changed().await?;
    client.unsubscribe(from_value(params)?).await?;
    Ok(updates.borrow().clone())
}

async fn send(client: &Client, method: &str, params: Value) -> Result<Value> {
    Ok(match method {
        "tools/list" => json!(client.list_all_tools().await?),
        "tools/call" => call_tool(client, from_value(params)?).await?,
        "resources/read" => json!(client.read_resource(from_value(params)?).await?),
        "prompts/get" => json!(client.get_prompt(from_value(params)?).await?),
        "completion/complete" => json!(client.complete(from_value(params)?).await?),
        "resources/subscribe" => subscribe(client, params).await?,
        "subscriptions/listen" => {
            let filter = from_value(params["notifications"].clone())?;
            json!(client.listen(filter).await?.next().await?)
        }
        _ => return Err(format!("this client does not send {method}").into()),
    })
}

async fn take_step(client: &Client, step: &Value) -> Result<Value> {
    let method = step["method"].as_str().ok_or("no method")?;
    let timeout = Duration::from_millis(step["timeoutMs"].as_u64().ok_or("no timeoutMs")?);
    tokio::time::timeout(timeout, send(client, method, step["params"].clone())).await?
}

async fn take_check(server: &[String], legacy: bool) -> Result<()> {
    let mut answer = json!({ "features": ["subscriptions"] });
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
