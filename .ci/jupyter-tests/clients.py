"""The kernel under Jupyter's conformance tests, and under nbclient."""

import os
import pathlib
import socket
import tempfile
import unittest

import jupyter_client
import jupyter_kernel_test
import nbclient
import nbformat

HOME = pathlib.Path(__file__).resolve().parents[2]


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "beamlab"
    language_name = "java"
    file_extension = ".jsh"
    code_hello_world = 'System.out.println("hello, world")'
    code_stderr = 'System.err.println("oops")'
    completion_samples = [{"text": "MapElem", "matches": {"MapElements"}}]
    complete_code_samples = ["1", "int n = 2;", "int twice(int n) {\n  return 2 * n;\n}", "%vars"]
    incomplete_code_samples = ["for (int i = 0; i < 3; i++) {", 'var text = """\nowl']
    invalid_code_samples = ["int n = );"]
    code_generate_error = 'throw new IllegalStateException("no");'
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": "collect(Pipeline.create().apply(Create.of(1)))", "result": "[1]"},
    ]
    code_display_data = [
        {"code": 'display("<b>owl</b>", "text/html")', "mime": "text/html"},
        {"code": "show(Pipeline.create().apply(Create.of(1)))", "mime": "text/html"},
    ]
    code_history_pattern = "6 * ?"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "MapElements"


class Nbclient(unittest.TestCase):
    def test_runs_the_welcome_notebook_and_saves_rich_output(self):
        notebook = nbformat.read(HOME / "notebooks" / "welcome.ipynb", as_version=4)
        nbclient.NotebookClient(notebook, timeout=120).execute()
        nbformat.validate(notebook)
        table = next(cell for cell in notebook.cells if cell.cell_type == "code").outputs[0].data
        self.assertIn("<table", table["text/html"])
        self.assertIn("heron", table["text/plain"])

    def test_stops_at_a_failing_cell(self):
        cell = nbformat.v4.new_code_cell("int zero = 0;\n1 / zero")
        client = nbclient.NotebookClient(nbformat.v4.new_notebook(cells=[cell]), kernel_name="beamlab")
        with self.assertRaisesRegex(nbclient.exceptions.CellExecutionError, "cell 1, line 2"):
            client.execute()


def listening_ports(pid):
    sockets = {os.path.realpath(link).rpartition("/")[2] for link in pathlib.Path(f"/proc/{pid}/fd").iterdir()}
    tables = list(pathlib.Path("/proc/net").glob("tcp*"))
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    return [int(row[1].split(":")[1], 16) for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


class Ipc(unittest.TestCase):
    """Unix sockets, which Colab uses. With no key, they alone must let a client in."""

    def test_serves_the_files_and_no_port_across_a_restart(self):
        with tempfile.TemporaryDirectory() as directory:
            manager = jupyter_client.KernelManager(kernel_name="beamlab", transport="ipc", ip=f"{directory}/k")
            manager.session.key = b""
            manager.start_kernel()
            try:
                self.assert_answers(manager)
                ports = listening_ports(manager.provisioner.pid)
                self.assertEqual(len(ports), 5)
                for port in ports:
                    with socket.create_connection(("127.0.0.1", port), timeout=10) as other:
                        self.assertEqual(other.recv(1), b"")
                manager.restart_kernel(now=True)
                self.assert_answers(manager)
            finally:
                manager.shutdown_kernel()

    def assert_answers(self, manager):
        client = manager.client()
        client.start_channels()
        try:
            client.wait_for_ready(timeout=120)
            printed = []
            code = 'System.out.print("owl".repeat(30_000))'
            reply = client.execute_interactive(code, timeout=120, output_hook=printed.append)
            self.assertEqual(reply["content"]["status"], "ok")
            self.assertEqual("".join(each["content"].get("text", "") for each in printed), "owl" * 30_000)
        finally:
            client.stop_channels()


if __name__ == "__main__":
    unittest.main()
