// Lays out an acyclic graph in layers, from top to bottom, after Sugiyama. All the edges that leave
// a node share one trunk, which has a narrow place of its own in each layer that it crosses.

const BOX = { width: 214, height: 44, gapX: 14, gapY: 20, trunk: 2, margin: 20 };

// `inputs[i]` lists the nodes before node i that it reads. The result has a place for each node, and
// its trunk: the places from the node down. A place has a centre, and others `above` and `below` it.
function layOut(inputs) {
  const nodes = inputs.map(() => ({ layer: 0, width: BOX.width, above: [], below: [] }));
  const readers = inputs.map(() => []);
  inputs.forEach((from, i) => {
    for (const k of from) readers[k].push(i);
    nodes[i].layer = largest(from, (k) => nodes[k].layer + 1);
  });
  // A node that only feeds others sits just above the first of them.
  for (let i = nodes.length - 1; i >= 0; i--) {
    if (inputs[i].length > 0 || readers[i].length === 0) continue;
    nodes[i].layer = readers[i].reduce((top, k) => Math.min(top, nodes[k].layer), Infinity) - 1;
  }

  const layers = Array.from({ length: largest(nodes, (n) => n.layer) + 1 }, () => []);
  const link = (upper, lower) => (upper.below.push(lower), lower.above.push(upper));
  const trunks = nodes.map((node, i) => {
    layers[node.layer].push(node);
    const trunk = [node];
    const end = largest(readers[i], (k) => nodes[k].layer);
    for (let layer = node.layer + 1; layer < end; layer++) {
      const place = { layer, width: BOX.trunk, above: [], below: [] };
      link(trunk.at(-1), place);
      layers[layer].push(place);
      trunk.push(place);
    }
    for (const k of readers[i]) link(trunk[nodes[k].layer - node.layer - 1], nodes[k]);
    return trunk;
  });

  const mean = (places, otherwise) =>
    places.length ? sum(places, (p) => p.x) / places.length : otherwise;
  for (const layer of layers) pack(layer, () => 0);
  for (let sweep = 0; sweep < 13; sweep++) {
    const side = sweep % 2 ? "below" : "above";
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      // The first sweeps untangle, and the others straighten.
      const untangles = sweep < 7;
      for (const p of layer) p.wish = mean(untangles ? p[side] : [...p.above, ...p.below], p.x);
      if (untangles) layer.sort((a, b) => a.wish - b.wish);
      pack(layer, (p) => p.wish);
    }
  }

  const places = layers.flat();
  const left = places.reduce((least, p) => Math.min(least, p.x - p.width / 2), Infinity);
  for (const p of places) {
    p.x += BOX.margin - left;
    p.y = BOX.margin + BOX.height / 2 + p.layer * (BOX.height + BOX.gapY);
  }
  return {
    nodes,
    trunks,
    width: largest(places, (p) => p.x + p.width / 2) + BOX.margin,
    height: largest(places, (p) => p.y) + BOX.height / 2 + BOX.margin,
  };
}

// Puts a layer's places as near to their wishes as they can be, in order and without overlap. This
// is isotonic regression: neighbours that would overlap are pooled, and move as one.
function pack(layer, wish) {
  const pools = [];
  let offset = 0;
  layer.forEach((place, i) => {
    if (i > 0) offset += (layer[i - 1].width + place.width) / 2 + BOX.gapX;
    place.offset = offset;
    const weight = place.width === BOX.trunk ? 1 : 3;
    let pool = { first: i, weight, at: wish(place) - offset };
    while (pools.length && pools.at(-1).at > pool.at) {
      const last = pools.pop();
      const both = last.weight + pool.weight;
      pool = {
        first: last.first,
        weight: both,
        at: (last.at * last.weight + pool.at * pool.weight) / both,
      };
    }
    pools.push(pool);
  });
  pools.forEach((pool, k) => {
    for (const place of layer.slice(pool.first, pools[k + 1]?.first))
      place.x = pool.at + place.offset;
  });
}
