"""The usual design: FastAPI, SSE and the SDK's stream helper. No sign-in, tools or storage."""

import json
from collections.abc import AsyncIterator

from anthropic import AsyncAnthropic
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

app = FastAPI()
claude = AsyncAnthropic()


@app.get("/chat")
async def chat(question: str) -> StreamingResponse:
    async def events() -> AsyncIterator[str]:
        messages = [{"role": "user", "content": question}]
        async with claude.messages.stream(model="any", max_tokens=4096, messages=messages) as reply:
            async for text in reply.text_stream:
                yield f"data: {json.dumps(text)}\n\n"

    return StreamingResponse(events(), media_type="text/event-stream")
