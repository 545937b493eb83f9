"""A scripted agent that prints Claude Code's events. The prompt names one of the answers in the given file."""

import json
import sys
from pathlib import Path


def emit(role: str, **block: object) -> None:
    print(json.dumps({"type": role, "message": {"content": [block]}}))


answer = json.loads(Path(sys.argv[1]).read_text())[sys.stdin.read().strip()]
for path, text in answer["files"].items():
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())
for number, call in enumerate(answer["calls"]):
    emit("assistant", type="tool_use", id=str(number), name=call["tool"].title(), input=call["input"])
    emit("user", type="tool_result", tool_use_id=str(number), content=call["result"])
for message in answer["messages"]:
    emit("assistant", type="text", text=message)
result = {"result": answer["messages"][-1], "num_turns": answer["turns"], "usage": {"output_tokens": answer["tokens"]}}
print(json.dumps({"type": "result", "subtype": "success", **result}))
