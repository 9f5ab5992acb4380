// Runs ilab on Pyodide. The first message names the site's files; the rest are for labs.

const fetchFromHost = fetch;

/** A file's bytes, unpacked. Its name fixes its contents, so any cached copy will do if it is whole. */
async function download(site, name, onProgress = () => {}) {
  const attempt = async (cache) => {
    const response = await fetchFromHost(site.files[name], { cache }).catch(() => {
      throw new Error(`${name} could not be fetched, so check your connection`);
    });
    if (!response.ok) {
      const cause = response.status === 404 ? ", so the book may have a newer edition" : "";
      throw new Error(`${name} gave status ${response.status}${cause}`);
    }
    let received = 0;
    const counter = new TransformStream({
      transform(chunk, stream) {
        onProgress(name, (received += chunk.length));
        stream.enqueue(chunk);
      },
    });
    const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Response(unpacked).arrayBuffer().catch(() => {
      throw new Error(`${name} arrived damaged or incomplete`);
    });
  };
  return attempt("force-cache").catch(() => attempt("reload"));
}

/** Adds up several downloads, and tells the page of each tenth of a megabyte. */
function meter(total) {
  const received = {};
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let told;
  return (name, bytes) => {
    received[name] = bytes;
    const sum = Object.values(received).reduce((a, b) => a + b);
    const progress = sum < total ? `Fetching Python: ${megabytes(sum)} of ${megabytes(total)} MB` : "Starting Python…";
    if (progress !== told) postMessage({ progress: (told = progress), fetching: sum < total });
  };
}

/** Pyodide fetches its own files, so it is answered from those that have been unpacked. */
async function boot(files) {
  const typed = (name, type) => new Blob([files[name]], { type });
  const load = (name) => import(URL.createObjectURL(typed(name, "text/javascript")));
  const [{ loadPyodide }, { default: createPyodideModule }] =
    await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  globalThis.fetch = async (url) => new Response(files[String(url).split("/").at(-1)]);
  // Pyodide would wait for ever in a browser that cannot run it.
  const refused = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(files["pyodide.asm.wasm"], imports).catch(reject);
  });
  const pyodide = await Promise.race([refused, loadPyodide({ indexURL: "./", createPyodideModule })]);
  globalThis.fetch = fetchFromHost;
  return pyodide;
}

async function start(site) {
  const onProgress = meter(site.bytes);
  const fetchAll = async (...names) => Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await download(site, name, onProgress)])));
  const core = await fetchAll(
    "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip");
  // Python starts while the packages are on their way.
  const [packages, pyodide] = await Promise.all([fetchAll("numpy.zip", "ilab.zip"), boot(core)]);
  for (const archive of Object.values(packages)) pyodide.unpackArchive(archive, "wheel");
  const { answer } = pyodide.pyimport("ilab.hosts.worker");
  postMessage({ ready: true });
  let readers; // fetched when a reader first brings a file
  return async (request) => {
    const files = request[1].filter((message) => message.do === "upload" && "file" in message);
    if (files.length) {
      readers ??= download(site, "readers.zip").then((archive) => pyodide.unpackArchive(archive, "wheel"));
      await readers.catch((error) => {
        readers = undefined;
        const problem = `The code that reads files could not be fetched: ${error.message}. Try again, or reload the page.`;
        files.forEach((message) => (message.problem = problem));
      });
    }
    return answer(JSON.stringify(request));
  };
}

onmessage = ({ data: site }) => {
  const started = start(site).catch((error) => postMessage({ failure: error.message }));
  onmessage = async ({ data: request }) => {
    const answer = await started;
    if (!answer) return;
    const [number] = request;
    try {
      postMessage({ number, frame: await answer(request) });
    } catch (error) {
      postMessage({ number, error: error.message.trim().split("\n").at(-1) });
    }
  };
};
