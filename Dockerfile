FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/fplchat UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# Dependencies first, so that a change of code reuses their layer.
COPY pyproject.toml requirements.txt README.md ./
RUN uv sync --no-dev --no-install-project
COPY . .
RUN uv sync --no-dev --no-editable

FROM python:3.12-slim
RUN useradd --create-home fplchat
COPY --from=build /opt/fplchat /opt/fplchat
ENV PATH=/opt/fplchat/bin:$PATH PYTHONUNBUFFERED=1 MALLOC_ARENA_MAX=1
USER fplchat
WORKDIR /home/fplchat
EXPOSE 8000
# It needs FPLCHAT_URL, as it listens beyond loopback.
CMD ["fplchat", "serve", "--host", "0.0.0.0", "--port", "8000"]
