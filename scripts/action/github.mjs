// The calls to GitHub's REST API. One that fails never changes the verdict.

export class ApiError extends Error {}

const TIMEOUT = 20_000;

export class Repository {
  constructor({ GITHUB_API_URL, GITHUB_REPOSITORY, INPUT_TOKEN }) {
    this.api = GITHUB_API_URL;
    this.url = `${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}`;
    this.token = INPUT_TOKEN;
  }

  async #call(method, url, body) {
    if (!this.api || !this.token) throw new ApiError("the job has no token for GitHub's API");
    const headers = {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${this.token}`,
      "content-type": "application/json",
      "user-agent": "gitops-lint",
      "x-github-api-version": "2022-11-28",
    };
    const failed = () => Promise.reject(new ApiError("GitHub's API did not answer"));
    const request = { method, headers, body: body && JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT) };
    const response = await fetch(url, request).catch(failed);
    if (!response.ok) throw new ApiError(`GitHub answered ${response.status}`);
    const next = /<([^>]+)>; rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
    return { data: await response.json().catch(failed), next };
  }

  /** The token goes to no other address than the API's, whatever a link says. */
  async *#items(path) {
    for (let url = `${this.url}/${path}?per_page=100`; url?.startsWith(`${this.api}/`); ) {
      const { data, next } = await this.#call("GET", url);
      yield* data;
      url = next;
    }
  }

  /** Anyone can start a comment with the marker, so a person's counts only if the token is that person's. */
  async #isOwn({ user }) {
    if (user?.type !== "User") return true;
    const self = await this.#call("GET", `${this.api}/user`).catch(() => undefined);
    return self?.data.login === user.login;
  }

  /** Writes the one comment that starts with `marker`. */
  async keepComment(number, marker, text) {
    const body = `${marker}\n${text}`;
    for await (const comment of this.#items(`issues/${number}/comments`)) {
      if (!comment.body?.startsWith(marker) || !(await this.#isOwn(comment))) continue;
      if (comment.body !== body) await this.#call("PATCH", `${this.url}/issues/comments/${comment.id}`, { body });
      return;
    }
    await this.#call("POST", `${this.url}/issues/${number}/comments`, { body });
  }

  /** The descriptions of the pull requests that a merge queue tests, or that a push has merged. */
  async descriptionsOf({ merge_group: group, after }) {
    const queued = /\/pr-(\d+)-\w+$/.exec(group?.head_ref ?? "")?.[1];
    if (queued) return [(await this.#call("GET", `${this.url}/pulls/${queued}`)).data.body];
    const descriptions = [];
    for await (const request of after ? this.#items(`commits/${after}/pulls`) : []) {
      if (request.merged_at) descriptions.push(request.body);
    }
    return descriptions;
  }
}
