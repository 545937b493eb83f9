"""`test` asks for the embedding model only when a case needs it, and only once."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

pytest.importorskip("onnxruntime")
pytest.importorskip("huggingface_hub")

AGENT = "import os; print('A quiz about rivers, take ' + 'x' * int(os.environ['SKILLVOW_RUN']))"


def requests_for_model(tmp_path, case):
    """What a hub with no models is asked during five runs whose answers differ."""
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

    root = tmp_path / "repo"
    skill = root / "skills/quiz"
    (skill / "evals").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: quiz\ndescription: Makes a quiz.\n---\nMake a quiz.\n")
    (skill / "golden.md").write_text("A quiz about rivers\n")
    (skill / "evals/evals.json").write_text(json.dumps({"evals": [{"id": 1, "prompt": "Go", **case}]}))
    command = json.dumps([sys.executable, "-c", AGENT])
    (root / "skillvow.toml").write_text(f'[runner]\nkind = "command"\ncommand = {command}\n')
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["git", "add", "-A"], cwd=root, check=True)
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {
            **os.environ,
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": "0",
            "SKILLVOW_SEMANTIC": "on",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        run = [sys.executable, "-m", "skillvow", "test", "--jobs", "1"]
        result = subprocess.run(run, cwd=root, env=env, capture_output=True, text=True, check=False)
        hub.shutdown()
    assert "0 failed" in result.stdout, result.stdout + result.stderr
    return asked


def test_no_download_without_a_golden(tmp_path):
    assert requests_for_model(tmp_path, {"assertions": ["response_contains:quiz"]}) == []


def test_a_failed_download_is_not_tried_again(tmp_path):
    assert len(requests_for_model(tmp_path, {"golden": "golden.md"})) == 1
