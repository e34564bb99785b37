"""Real JupyterLab, on a port of its own."""

import json
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import quote


@contextmanager
def jupyterlab(notebook, environment, scratch):
    """Gives the address at which the notebook opens."""
    settings = scratch / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    token = secrets.token_hex()
    environment = environment | {
        "JUPYTER_CONFIG_DIR": str(scratch / "config"),
        "JUPYTER_RUNTIME_DIR": str(scratch / "runtime"),
        "JUPYTERLAB_DIR": f"{sys.prefix}/share/jupyter/lab",
        "JUPYTER_TOKEN": token,
    }
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        f"--LabApp.extra_labextensions_path={sys.prefix}/share/jupyter/labextensions",
        "--LabApp.expose_app_in_browser=True",
    ]
    with subprocess.Popen(
        ["python", "-m", "jupyterlab", *options], cwd=notebook.parent, env=environment
    ) as server:
        try:
            for _ in range(600):
                if list((scratch / "runtime").glob("jpserver-*.html")):
                    break
                time.sleep(0.1)
            (running,) = (scratch / "runtime").glob("jpserver-*.json")
            url = json.loads(running.read_text())["url"]
            yield f"{url}lab/tree/{quote(notebook.name)}?token={token}"
        finally:
            server.terminate()
