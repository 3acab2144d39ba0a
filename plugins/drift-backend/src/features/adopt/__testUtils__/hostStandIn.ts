import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const DIALECTS = {
  github: {
    path: '/repos/acme/services/pulls',
    parse: ({ head, base, title, body }) => ({ head, base, title, body }),
    lists: (query, { head, base }) =>
      query.get('state') === 'open' &&
      query.get('head') === `acme:${head}` &&
      query.get('base') === base,
    show: ({ number, head, base, isOpen }) => ({
      id: 1000 + number,
      number,
      html_url: `https://github.example.com/acme/services/pull/${number}`,
      state: isOpen ? 'open' : 'closed',
      head: { label: `acme:${head}`, ref: head },
      base: { label: `acme:${base}`, ref: base },
    }),
  },
  gitlab: {
    path: '/projects/acme%2Fservices/merge_requests',
    parse: ({ source_branch, target_branch, title, description }) => ({
      head: source_branch,
      base: target_branch,
      title,
      body: description,
    }),
    lists: (query, { head, base }) =>
      query.get('state') === 'opened' &&
      query.get('source_branch') === head &&
      query.get('target_branch') === base,
    show: ({ number, head, base, isOpen }) => ({
      id: 1000 + number,
      iid: number,
      web_url: `https://gitlab.example.com/acme/services/-/merge_requests/${number}`,
      state: isOpen ? 'opened' : 'merged',
      source_branch: head,
      target_branch: base,
      source_project_id: 3,
      target_project_id: 3,
    }),
  },
};

/** The pull request routes of GitHub or GitLab, for `acme/services`. It would take a duplicate. */
export async function startHostStandIn(name, token) {
  const { path, parse, lists, show } = DIALECTS[name];
  const state = { url: '', requests: [], dropsAnswer: false };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, state.url);
    const answer = (status, body) =>
      response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${token}`)
      return answer(401, { message: 'Bad credentials' });
    if (pathname !== path) {
      const found = state.requests.find(
        ({ number }) => pathname === `${path}/${number}`,
      );
      return found
        ? answer(200, show(found))
        : answer(404, { message: 'Not Found' });
    }
    if (request.method === 'GET')
      return answer(
        200,
        state.requests
          .filter(one => one.isOpen && lists(searchParams, one))
          .map(show),
      );
    const fields = parse(await json(request));
    const number = state.requests.length + 1;
    state.requests.push({ ...fields, number, isOpen: true });
    return state.dropsAnswer
      ? response.destroy()
      : answer(201, show(state.requests.at(-1)));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  state.url = `http://127.0.0.1:${server.address().port}`;
  return state;
}
