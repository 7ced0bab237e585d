// The official Node client, against a node with the keys that `secure` makes.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@elastic/elasticsearch";
import { launcher, serve } from "./launcher.js";

let folder, server, tls, password, apiKey;

before(async () => {
  folder = await mkdtemp(join(tmpdir(), "shardbook-secured-"));
  const { stdout } = await promisify(execFile)(launcher, ["secure", `${folder}/keys`]);
  password = stdout.match(/Password of elastic: (\S+)/)[1];
  apiKey = stdout.match(/API key default: (\S+)/)[1];
  tls = { ca: await readFile(`${folder}/keys/ca.crt`) };
  server = await serve(`-Epath.data=${folder}/data`, `-Epath.security=${folder}/keys/node`);
});

after(async () => {
  await server?.stop();
  await rm(folder, { recursive: true });
});

function connect(t, options) {
  const client = new Client({ node: server.url, maxRetries: 0, ...options });
  t.after(() => client.close());
  return client;
}

test("the client gets in with a password, or an API key in either form", async (t) => {
  const [id, secret] = atob(apiKey).split(":");
  const ways = [{ username: "elastic", password }, { apiKey }, { apiKey: { id, api_key: secret } }];
  for (const [n, auth] of ways.entries()) {
    const client = connect(t, { tls, auth, compression: true });
    await client.index({ index: "log", document: { n }, refresh: true });
    assert.equal((await client.search({ index: "log" })).hits.total.value, n + 1);
  }
});

test("the client is refused with none, or a wrong one", async (t) => {
  const wrong = [{ username: "elastic", password: "changeme" }, { apiKey: btoa("default:guess") }];
  for (const auth of [undefined, ...wrong]) {
    await assert.rejects(connect(t, { tls, auth }).info(), {
      statusCode: 401,
      message: /security_exception/,
    });
  }
});

test("the client does not trust the node without ca.crt", async (t) => {
  await assert.rejects(connect(t, { auth: { apiKey } }).info(), /certificate/);
});
