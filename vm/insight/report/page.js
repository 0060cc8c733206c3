// Draws a tree (tree.h) as a flame graph and a table. Names reach the page only as textContent.
//
// about:  title, summary, and subject, which is "time", "allocation" or "heap". A heap also has
//         findings [{node, heading, text}], and may have classGrowth {name: bytes}.
// nodes:  [parent, name, objects, own weight by part...], parents first.
'use strict';
const data = JSON.parse(document.getElementById('data').textContent);
const {about, names, parts} = data;
const element = id => document.getElementById(id);
const isHeap = about.subject === 'heap', isTime = about.subject === 'time';
const ROW_HEIGHT = 18, SHOWN_ANCESTORS = 3, TABLE_ROWS = 100;
const PART_COLOURS = ['#f09a8e', '#f3cf6b', '#8fd19a', '#93bdee'];

function add(parent, tag, text = '') {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

const countText = count => count.toLocaleString('en');
function bytesText(bytes) {
  const size = Math.abs(bytes), power = size < 2 ** 10 ? 0 : size < 2 ** 20 ? 1 : size < 2 ** 30 ? 2 : 3;
  return (bytes / 1024 ** power).toFixed(power && 1) + ' ' + ['B', 'KB', 'MB', 'GB'][power];
}
const weightText = weight => isTime ? countText(weight) + (weight === 1 ? ' sample' : ' samples') : bytesText(weight);
const shareText = weight => (100 * weight / (forward.total || 1)).toFixed(1) + '%';

// ---- Trees

function newNode(parent, name) {
  const node = {parent, name, own: 0, total: 0, objects: 0, parts: parts.map(() => 0), children: []};
  if (parent) parent.children.push(node);
  return node;
}

function addWeight(node, from) {
  node.total += from.total;
  from.parts.forEach((weight, part) => node.parts[part] += weight);
}

const nodes = [];
for (const [parent, name, objects, ...own] of data.nodes) {
  const node = newNode(nodes[parent], nodes.length ? names[name] : 'all');
  node.ownParts = parts.map((_, part) => own[part] || 0);
  node.parts = [...node.ownParts];
  node.total = node.own = own.reduce((sum, weight) => sum + weight, 0);
  node.objects = objects;
  nodes.push(node);
}
for (let i = nodes.length - 1; i > 0; i--) addWeight(nodes[i].parent, nodes[i]);
const forward = nodes[0];

// The same stacks, merged from their inner ends.
function makeReversed() {
  const root = newNode(null, 'all');
  for (const leaf of nodes.filter(node => node.own)) {
    const weight = {total: leaf.own, parts: leaf.ownParts};
    let place = root;
    addWeight(root, weight);
    for (let node = leaf; node.parent; node = node.parent) {
      place = place.children.find(child => child.name === node.name) || newNode(place, node.name);
      addWeight(place, weight);
    }
  }
  return root;
}

// ---- The graph

let root = forward, reversed = null, zoomed = forward, sought = '';
const isMatch = name => sought !== '' && name.toLowerCase().includes(sought);

// Notes in each node the weight that lies in or under a match.
function findMatches(node) {
  node.matched = node.children.reduce((sum, child) => sum + findMatches(child), 0);
  if (node.parent && isMatch(node.name)) node.matched = node.total;
  return node.matched;
}

function colourOf(node) {
  if (!node.parent || node.parent === forward) return '#c9ced4';
  if (isTime) return PART_COLOURS[node.parts.indexOf(Math.max(...node.parts))];
  let hash = 0;
  for (const character of node.name) hash = (hash * 31 + character.codePointAt(0)) % 997;
  return `hsl(${170 + hash % 70} 55% ${72 + hash % 11}%)`;
}

function describe(node) {
  const facts = [`${weightText(node.total)}, ${shareText(node.total)}`];
  if (node.objects) facts.push(countText(node.objects) + (node.objects === 1 ? ' object' : ' objects'));
  if (node.own) facts.push(`${shareText(node.own)} by itself`);
  if (isTime) node.parts.forEach((weight, part) => weight && facts.push(`${parts[part]} ${shareText(weight)}`));
  return `${node.name}  —  ${facts.join('  ·  ')}`;
}

function drawFrame(graph, node, row, left, width) {
  const frame = add(graph, 'div', node.name);
  frame.className = 'frame' + (node.parent && isMatch(node.name) ? ' match' : node.matched ? ' leads' : '');
  Object.assign(frame.style, {top: row * ROW_HEIGHT + 'px', left: left + '%', width: width + '%', background: colourOf(node)});
  frame.onclick = () => zoom(node);
  frame.onmouseenter = () => frame.title = element('details').textContent = describe(node);
  return frame;
}

function drawGraph() {
  const graph = element('graph'), narrowest = 100 / (graph.clientWidth || 1000);
  const ancestors = [];
  for (let node = zoomed.parent; node && ancestors.length < SHOWN_ANCESTORS; node = node.parent) ancestors.unshift(node);
  graph.replaceChildren();
  graph.className = sought ? 'searching' : '';
  ancestors.forEach((node, row) => drawFrame(graph, node, row, 0, 100).classList.add('above'));
  let rows = 0;
  (function draw(node, row, left, width) {
    drawFrame(graph, node, row, left, width);
    rows = Math.max(rows, row + 1);
    for (const child of node.children.sort((a, b) => b.total - a.total)) {
      const childWidth = 100 * child.total / zoomed.total;
      if (!(childWidth >= narrowest)) break;
      draw(child, row + 1, left, childWidth);
      left += childWidth;
    }
  })(zoomed, ancestors.length, 0, 100);
  graph.style.height = rows * ROW_HEIGHT + 'px';
  element('reset').disabled = zoomed === root;
}

function zoom(node) {
  zoomed = node;
  drawGraph();
  element('view').scrollTop = 0;
  element('details').textContent = describe(node);
}

function search(text) {
  element('search').value = text;
  sought = text.trim().toLowerCase();
  const matched = findMatches(root);
  element('matches').textContent = !sought ? '' : matched ? `Matches: ${shareText(matched)}` : 'No match';
  drawGraph();
  drawTable();
  const frames = [...document.querySelectorAll('.match')];
  const widest = frames.reduce((a, b) => parseFloat(b.style.width) > parseFloat(a.style.width) ? b : a, frames[0]);
  if (widest) element('view').scrollTop = widest.offsetTop - 4 * ROW_HEIGHT;
}

function setReversed(isReversed) {
  element('reverse').checked = isReversed;
  root = isReversed ? reversed ||= makeReversed() : forward;
  findMatches(root);
  zoom(root);
}

// ---- The table

// A name's total counts a recursion once. A primitive's time is its method's own.
const rows = new Map();
(function tally(node) {
  if (!rows.has(node.name)) rows.set(node.name, {name: node.name, own: 0, total: 0, objects: 0, open: 0, parts: parts.map(() => 0)});
  const row = rows.get(node.name);
  const spender = node.name === '[primitive]' ? rows.get(node.parent.name) : row;
  spender.own += node.own;
  spender.objects += node.objects;
  node.ownParts.forEach((weight, part) => spender.parts[part] += weight);
  if (row.open++ === 0) row.total += node.total;
  node.children.forEach(tally);
  row.open--;
})(forward);
rows.delete(forward.name);

const growth = new Map(Object.entries(about.classGrowth || {}));
const columns = isHeap ? [
  ...about.classGrowth ? [['Growth', row => growth.get(row.name) || 0, bytes => (bytes > 0 ? '+' : '') + bytesText(bytes)]] : [],
  ['Size', row => row.own, bytesText],
  ['Retained', row => row.total, bytesText],
  ['Objects', row => row.objects, countText],
] : [
  ['Self', row => row.own, shareText],
  ['Total', row => row.total, shareText],
  isTime ? ['Samples', row => row.own, countText] : ['Size', row => row.total, bytesText],
  ...isTime ? parts.map((name, part) => [name, row => row.parts[part], weight => weight ? shareText(weight) : '']) : [],
];
let sortedBy = columns[0];

function drawTable() {
  element('columns').replaceChildren();
  for (const column of columns) {
    const heading = add(element('columns'), 'th', column[0] + (column === sortedBy ? ' ▾' : ''));
    heading.className = column === sortedBy ? 'sorted' : '';
    heading.onclick = () => { sortedBy = column; drawTable(); };
  }
  add(element('columns'), 'th', 'Name');
  element('rows').replaceChildren();
  const shown = [...rows.values()].filter(row => !sought || isMatch(row.name));
  shown.sort((a, b) => sortedBy[1](b) - sortedBy[1](a) || b.total - a.total);
  for (const row of shown.slice(0, TABLE_ROWS)) {
    const line = add(element('rows'), 'tr');
    for (const [, value, text] of columns) add(line, 'td', text(value(row)));
    add(line, 'td', row.name);
    line.onclick = () => search(row.name);
  }
}

// ---- The rest

document.title = element('title').textContent = about.title;
element('summary').textContent = about.summary;
element('table-title').textContent = isHeap ? 'Classes' : isTime ? 'Hottest methods' : 'Classes, and the methods that allocate them';
if (isTime) parts.forEach((name, part) => {
  add(element('legend'), 'i').style.background = PART_COLOURS[part];
  add(element('legend'), 'span', `${name} ${shareText(forward.parts[part])}`);
});
(about.findings || []).forEach((finding, index) => {
  const box = add(element('findings'), 'details');
  box.open = index === 0;
  add(box, 'summary', finding.heading).onclick = () => { setReversed(false); zoom(nodes[finding.node]); };
  add(box, 'pre', finding.text);
});
element('search').oninput = event => search(event.target.value);
element('reset').onclick = () => zoom(root);
element('reverse').onchange = event => setReversed(event.target.checked);
document.onkeydown = event => { if (event.key === 'Escape') { search(''); zoom(root); } };
window.onresize = drawGraph;
zoom(root);
drawTable();
