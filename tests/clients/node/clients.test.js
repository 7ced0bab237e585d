// The official Node client and elasticdump, against a node that the launcher starts.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@elastic/elasticsearch";
import { serve } from "./launcher.js";

const tests = join(import.meta.dirname, "../..");
const ships = Array.from({ length: 2500 }, (_, n) => ({
  n,
  name: n % 100 === 0 ? "白鲸 white whale" : `"brig"\n🐋`,
  port: `port-${n % 3}`,
  hold: { tons: n / 4, cargo: ["oil", null] },
}));
let folder, server, url, client;

before(async () => {
  folder = await mkdtemp(join(tmpdir(), "shardbook-node-"));
  server = await serve(`-Epath.data=${folder}/node`);
  url = server.url;
  client = new Client({ node: url, compression: true });
  await client.indices.create({
    index: "ships",
    settings: {
      number_of_shards: 3,
      analysis: { analyzer: { words: { tokenizer: "whitespace" } } },
    },
    mappings: {
      properties: {
        name: { type: "text", analyzer: "words" },
        port: { type: "keyword" },
        hold: { properties: { tons: { type: "double" } } },
      },
    },
  });
  const sent = await client.helpers.bulk({
    datasource: ships,
    onDocument: (ship) => ({
      index: { _index: "ships", _id: `s${ship.n}`, routing: ship.port },
    }),
    flushBytes: 50_000,
    refreshOnCompletion: "ships",
  });
  assert.equal(sent.successful, ships.length);
});

after(async () => {
  await client?.close();
  await server?.stop();
  await rm(folder, { recursive: true });
});

async function everything(index) {
  const all = [];
  for await (const page of client.helpers.scrollSearch({
    index,
    size: 1000,
    sort: "n",
  })) {
    all.push(...page.body.hits.hits.map((hit) => [hit._id, hit._routing, hit._source]));
  }
  return all;
}

test("the client scrolls through what its bulk helper sent", async () => {
  assert.deepEqual(
    await everything("ships"),
    ships.map((ship) => [`s${ship.n}`, ship.port, ship]),
  );
});

test("the client writes, reads and deletes a document", async () => {
  const key = { index: "log", id: "a/b 鲸" };
  await client.index({ ...key, document: { sea: "calm" } });
  await client.update({ ...key, doc: { wind: 3 } });
  assert.deepEqual((await client.get(key))._source, { sea: "calm", wind: 3 });
  await client.delete(key);
  assert.equal(await client.exists(key), false);
  await assert.rejects(client.get(key), { statusCode: 404 });
});

test("the client searches and aggregates", async () => {
  const found = await client.search({
    index: "ships",
    query: { match: { name: "白鲸" } },
    aggs: { ports: { terms: { field: "port" } } },
  });
  assert.equal(found.hits.total.value, 25);
  assert.deepEqual(found.aggregations.ports.buckets[0], {
    key: "port-0",
    doc_count: 9,
  });
});

test("the client finds the node by sniffing", async () => {
  const sniffing = new Client({ node: url, sniffOnStart: true });
  const [error, event] = await new Promise((resolve) =>
    sniffing.diagnostic.once("sniff", (...told) => resolve(told)),
  );
  await sniffing.close();
  assert.equal(error, null);
  assert.deepEqual(
    event.meta.sniff.hosts.map((host) => host.url.origin),
    [url],
  );
});

test("elasticdump loses nothing on the way to files and back", async () => {
  const dump = (type, input, output) =>
    promisify(execFile)(join(tests, "node_modules/.bin/elasticdump"), [
      `--type=${type}`,
      `--input=${input}`,
      `--output=${output}`,
      "--limit=500",
    ]);
  for (const type of ["settings", "mapping", "data"]) {
    await dump(type, `${url}/ships`, join(folder, type));
    await dump(type, join(folder, type), `${url}/copy`);
  }
  await client.indices.refresh({ index: "copy" });
  const { ships: original, copy } = await client.indices.get({
    index: "ships,copy",
  });
  assert.deepEqual(copy.mappings, original.mappings);
  assert.deepEqual(copy.settings.index.analysis, original.settings.index.analysis);
  assert.equal(copy.settings.index.number_of_shards, "3");
  assert.deepEqual(await everything("copy"), await everything("ships"));
});
