"""A run as AG-UI events, over SSE."""

from collections.abc import AsyncIterator, Iterator

from ag_ui import core as ui
from ag_ui.encoder import EventEncoder
from django.http import StreamingHttpResponse
from ninja import Router
from pydantic import BaseModel, Field, ValidationError

from chat.api.access import TokenRequest
from chat.api.base import PROBLEMS, ErrorResponse
from chat.models import AgentRun, RunStatus
from chat.runs.follow import follow
from chat.runs.refusal import RequestRejected
from chat.runs.start import ask
from chat.tools.calls import compact_json

router = Router(tags=["AG-UI"])

EVENT_STREAM = {"description": "AG-UI events.", "content": {"text/event-stream": {}}}


class RunInput(BaseModel):
    """The part of AG-UI's RunAgentInput that we trust. History, tools and state are ours."""

    thread_id: str = Field(alias="threadId", description="Names the conversation.")
    run_id: str = Field(alias="runId", description="The idempotency key.")
    messages: list[dict[str, object]] = Field(description="Only the user's last one is read.")

    @property
    def question(self) -> str:
        last = next((m for m in reversed(self.messages) if m.get("role") == "user"), None)
        try:
            content = ui.UserMessage.model_validate({"id": ""} | (last or {})).content
        except ValidationError:
            raise RequestRejected(
                "messages: There must be a message with the role `user`."
            ) from None
        if isinstance(content, str):
            return content
        return "\n".join(part.text for part in content if isinstance(part, ui.TextPart))


@router.post(
    "/agent/run",
    response={200: None, PROBLEMS: ErrorResponse},
    openapi_extra={"responses": {200: EVENT_STREAM}},
)
async def run_agent(request: TokenRequest, body: RunInput) -> StreamingHttpResponse:
    """Ask a question, or follow or replay the run that this `runId` began."""
    run = await ask(request.auth, body.question, key=body.run_id, thread=body.thread_id)
    return StreamingHttpResponse(
        frames_of(run, body),
        content_type="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


async def frames_of(run: AgentRun, body: RunInput) -> AsyncIterator[str]:
    encode, narrator = EventEncoder().encode, AguiEventMapper()
    yield encode(ui.RunStartedEvent(thread_id=body.thread_id, run_id=body.run_id))
    async for state in follow(run):
        if frame := "".join(map(encode, narrator.news_of(state))):
            yield frame
        run = state
    if run.notice:
        yield encode(ui.CustomEvent(name="notice", value=run.notice))
    if run.status == RunStatus.DONE:
        result = {"conversation": str(run.conversation_id), "figures": run.figures}
        yield encode(
            ui.RunFinishedEvent(thread_id=body.thread_id, run_id=body.run_id, result=result)
        )
    else:
        yield encode(
            ui.RunErrorEvent(message=run.notice or "The run was stopped.", code=run.status)
        )


class AguiEventMapper:
    """Turns a run's successive states into the events that lead from each to the next."""

    def __init__(self) -> None:
        self._trace: object = None
        self._begun: set[str] = set()
        self._ended: set[str] = set()
        self._told = 0  # Characters of the answer.

    def news_of(self, run: AgentRun) -> Iterator[ui.BaseEvent]:
        if run.trace is not self._trace:
            self._trace = run.trace
            yield from self._calls(run)
        message_id = str(run.pk)
        if fresh := run.answer[self._told :]:
            if not self._told:
                yield ui.TextMessageStartEvent(message_id=message_id, role="assistant")
            self._told = len(run.answer)
            yield ui.TextMessageContentEvent(message_id=message_id, delta=fresh)
        if self._told and not run.is_live:
            yield ui.TextMessageEndEvent(message_id=message_id)

    def _calls(self, run: AgentRun) -> Iterator[ui.BaseEvent]:
        for call in run.calls:
            if call.id not in self._begun:
                self._begun.add(call.id)
                yield ui.ToolCallStartEvent(tool_call_id=call.id, tool_call_name=call.name)
                yield ui.ToolCallArgsEvent(tool_call_id=call.id, delta=compact_json(call.arguments))
                yield ui.ToolCallEndEvent(tool_call_id=call.id)
            if call.id not in self._ended and (call.finished or not run.is_live):
                self._ended.add(call.id)
                yield ui.ToolCallResultEvent(
                    message_id=f"{call.id}-result", tool_call_id=call.id, content=call.text
                )
