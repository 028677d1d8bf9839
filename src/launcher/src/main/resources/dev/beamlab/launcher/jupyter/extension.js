// JupyterLab tells a kernel nothing when a cell is emptied, split, merged or moved. This extension
// sends beamlab's kernel the notebook's code cells before any of them runs. It is a container of
// webpack's module federation, as JupyterLab loads them, and is small enough to need no build.
(() => {
  let shared;

  const plugin = (NotebookActions) => ({
    id: 'beamlab:cells',
    description: "Tells beamlab's kernel which cells a notebook has.",
    autoStart: true,
    activate() {
      // "Run All" schedules every cell in one turn, and one list does for them all.
      const told = new Set();
      NotebookActions.executionScheduled.connect((sender, { notebook }) => {
        const context = notebook.parent?.context;
        const kernel = context?.sessionContext.session?.kernel;
        if (kernel?.name !== 'beamlab' || told.has(notebook)) return;
        told.add(notebook);
        setTimeout(() => told.delete(notebook));
        const cells = [...notebook.model.cells]
          .filter((cell) => cell.type === 'code')
          .map((cell) => [cell.sharedModel.getId(), cell.sharedModel.getSource()]);
        kernel.createComm('beamlab.cells').open({ path: context.path, cells });
      });
    },
  });

  (window._JUPYTERLAB ??= {}).beamlab = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const notebook = await Object.values(shared['@jupyterlab/notebook'])[0].get();
      return () => ({ __esModule: true, default: plugin(notebook().NotebookActions) });
    },
  };
})();
