"""An MCP client on the official Python SDK. It takes the check, or makes one call.

python client.py [--legacy] [--call JSON] (URL | COMMAND...)
"""

import argparse
import asyncio
import json
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client import ClientRequestContext
from mcp.client.auth import AuthorizationCodeResult, OAuthClientProvider
from mcp.client.session import IncomingMessage
from mcp.shared.auth import OAuthClientInformationFull, OAuthClientMetadata, OAuthToken
from pydantic import AnyUrl, BaseModel

MAX_PAGES = 64

updates: asyncio.Queue[BaseModel] = asyncio.Queue()


class Login:
    """What OAuth needs of a client. A real one keeps its tokens in a keychain."""

    tokens: OAuthToken | None = None
    client_info: OAuthClientInformationFull | None = None
    redirect = ""

    async def get_tokens(self) -> OAuthToken | None:
        return self.tokens

    async def set_tokens(self, tokens: OAuthToken) -> None:
        self.tokens = tokens

    async def get_client_info(self) -> OAuthClientInformationFull | None:
        return self.client_info

    async def set_client_info(self, client_info: OAuthClientInformationFull) -> None:
        self.client_info = client_info

    async def visit(self, url: str) -> None:
        """The check's issuer approves at once. A real client opens a browser."""
        async with httpx2.AsyncClient() as http:
            self.redirect = (await http.get(url)).headers["location"]

    async def callback(self) -> AuthorizationCodeResult:
        return AuthorizationCodeResult(**dict(parse_qsl(urlsplit(self.redirect).query)))


def oauth(url: str) -> OAuthClientProvider:
    login = Login()
    metadata = OAuthClientMetadata(redirect_uris=[AnyUrl("http://127.0.0.1/callback")])
    return OAuthClientProvider(url, metadata, login, login.visit, login.callback)


async def on_message(message: IncomingMessage) -> None:
    if isinstance(message, types.ResourceUpdatedNotification):
        updates.put_nowait(message)


async def elicit(
    context: ClientRequestContext, params: types.ElicitRequestParams
) -> types.ElicitResult:
    """A real client shows its user the form."""
    return types.ElicitResult(action="decline")


async def on_progress(
    progress: float, total: float | None, message: str | None
) -> None:
    """A real client shows its user the progress."""


def connect(server: list[str], legacy: bool) -> Client:
    command, *args = server
    is_url = command.startswith(("http://", "https://"))
    return Client(
        command if is_url else StdioServerParameters(command=command, args=args),
        mode="legacy" if legacy else "auto",
        client_info=types.Implementation(name="example-python", version="0.1.0"),
        elicitation_callback=elicit,
        message_handler=on_message,
        auth=oauth(command) if is_url else None,
        keep_open_on_network_error=is_url,
    )


async def list_tools(client: Client) -> types.ListToolsResult:
    """The SDK returns one page at a time, and a server's pages may never end."""
    tools: list[types.Tool] = []
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        cursor = page.next_cursor
        if cursor is None:
            return types.ListToolsResult(tools=tools)
    raise RuntimeError(f"The list of tools has over {MAX_PAGES} pages.")


async def send(client: Client, method: str, params: dict[str, Any]) -> BaseModel:
    match method:
        case "tools/list":
            return await list_tools(client)
        case "tools/call":
            return await client.call_tool(**params, progress_callback=on_progress)
        case "resources/read":
            return await client.read_resource(**params)
        case "prompts/get":
            return await client.get_prompt(**params)
        case "completion/complete":
            ref = types.PromptReference(**params["ref"])
            return await client.complete(ref, params["argument"])
        case "resources/subscribe":
            await client.subscribe_resource(**params)
            update = await updates.get()
            await client.unsubscribe_resource(**params)
            return update
        case "subscriptions/listen":
            uris = params["notifications"]["resourceSubscriptions"]
            async with client.listen(resource_subscriptions=uris):
                return await updates.get()
    raise ValueError(f"This client does not send {method}.")


async def take_step(client: Client, step: dict[str, Any]) -> dict[str, str]:
    try:
        async with asyncio.timeout(step["timeoutMs"] / 1000):
            result = await send(client, step["method"], step["params"])
    except (MCPError, RuntimeError, TimeoutError, ValueError) as error:
        return {"step": step["step"], "error": repr(error)}
    return {"step": step["step"], "result": result.model_dump_json()}


async def take_check(server: list[str], legacy: bool) -> None:
    answer: dict[str, Any] = {"features": ["subscriptions"]}
    # Some steps end the connection.
    for _ in range(10):
        async with connect(server, legacy) as client:
            while True:
                try:
                    reply = await client.call_tool("next-check-step", answer)
                except MCPError:
                    break
                step = reply.structured_content
                if step["done"]:
                    return
                answer = await take_step(client, step)
    raise SystemExit("The connection keeps failing.")


async def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--legacy", action="store_true", help="open with initialize")
    parser.add_argument("--call", type=json.loads, help="the params of a tools/call")
    parser.add_argument("server", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.server:
        parser.error("give a URL, or the server's command")
    if options.call is None:
        return await take_check(options.server, options.legacy)
    async with connect(options.server, options.legacy) as client:
        await list_tools(client)
        result = await send(client, "tools/call", options.call)
        print(client.protocol_version, result.model_dump_json(by_alias=True))


if __name__ == "__main__":
    asyncio.run(main())
