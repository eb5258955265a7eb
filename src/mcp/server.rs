//! The protocol, on the standard streams. Calls are answered one at a time, in the order that they come.

use super::reply::Reply;
use super::tools;
use base64::prelude::{BASE64_STANDARD, Engine};
use dragger_test::Error;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use std::sync::mpsc;
use tokio::io::AsyncWrite;
use tokio::sync::oneshot;

pub type Output = Box<dyn AsyncWrite + Send + Unpin>;

struct Call {
    name: String,
    arguments: JsonObject,
    answer: oneshot::Sender<Result<Reply, Error>>,
}

struct Server(mpsc::Sender<Call>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("dragger", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::listed()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (answer, answered) = oneshot::channel();
        _ = self.0.send(Call { name: request.name.into(), arguments: request.arguments.unwrap_or_default(), answer });
        let result = match answered.await.map_err(|_| ErrorData::internal_error("The editor has stopped.", None))? {
            Ok(reply) => {
                let image = reply.png.as_ref().map(|png| ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
                CallToolResult::success([ContentBlock::text(reply.text())].into_iter().chain(image).collect())
            }
            Err(error) => CallToolResult::error(vec![ContentBlock::text(Reply::of(error.to_string()).text())]),
        };
        Ok(result.into())
    }
}

/// Keeps standard output for the protocol. Whatever the engine or a game prints then goes to standard error.
#[cfg(unix)]
pub fn take_standard_output() -> std::io::Result<Output> {
    use std::os::fd::AsFd;
    let own = std::io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(std::io::stderr())?;
    Ok(Box::new(tokio::fs::File::from_std(own.into())))
}

#[cfg(not(unix))]
pub fn take_standard_output() -> std::io::Result<Output> {
    Ok(Box::new(tokio::io::stdout()))
}

/// Has `answer` deal with each call on this thread, until the client hangs up.
pub fn listen(output: Output, mut answer: impl FnMut(&str, JsonObject) -> Result<Reply, Error>) -> Result<(), Error> {
    let (sender, calls) = mpsc::channel::<Call>();
    let speak = move || -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let outcome = runtime.block_on(async {
            match Server(sender).serve((tokio::io::stdin(), output)).await {
                Ok(service) => Ok(service.waiting().await.map(drop)?),
                Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.into()),
            }
        });
        // A read of standard input cannot be cancelled.
        runtime.shutdown_background();
        outcome
    };
    let speaker = std::thread::spawn(speak);
    for call in calls {
        _ = call.answer.send(answer(&call.name, call.arguments));
    }
    let outcome = speaker.join().unwrap_or_else(|_| Err("it has panicked".into()));
    outcome
        .map_err(|error| Error::unusable(format!("The connection has failed: {error}. Start this from an MCP client.")))
}
