// Talking to the daemon. Paths are relative, so that a proxy may put the page under a prefix.

const TIMEOUT = 20_000;

export const key = {
  get: () => sessionStorage.getItem("key"),
  set: (value) => sessionStorage.setItem("key", value),
  clear: () => sessionStorage.removeItem("key"),
};

export class Refusal extends Error {
  constructor(status, body) {
    super(body?.message ?? (status ? `The answer was HTTP ${status}.` : "pdfmill does not answer."));
    this.status = status;
  }

  /** Whether asking again later may help. */
  get isTemporary() {
    return [0, 401, 409, 429, 502, 503, 504].includes(this.status);
  }
}

export async function request(path, options = {}) {
  const headers = key.get() ? { "X-Api-Key": key.get() } : {};
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Refusal(0);
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => null));
  return response;
}

export async function get(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return (await request(`${path}?${query}`, { signal: AbortSignal.timeout(TIMEOUT) })).json();
}

export async function post(path, body = {}) {
  return (await request(path, { method: "POST", body: JSON.stringify(body) })).json();
}

/** By XMLHttpRequest, since `fetch` says nothing of an upload's progress. */
export function upload(file, onProgress) {
  return new Promise((resolve, reject) => {
    const form = new FormData();
    form.append("file", file);
    const xhr = new XMLHttpRequest();
    xhr.open("POST", "v1/documents");
    if (key.get()) xhr.setRequestHeader("X-Api-Key", key.get());
    xhr.responseType = "json";
    xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onloadend = () =>
      xhr.status === 202 ? resolve(xhr.response) : reject(new Refusal(xhr.status, xhr.response));
    xhr.send(form);
  });
}
