"""The kernel under Jupyter's conformance tests, and under nbclient."""

import pathlib
import unittest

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


if __name__ == "__main__":
    unittest.main()
