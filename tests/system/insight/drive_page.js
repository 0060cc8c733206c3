// Appended to a page, it acts as a user would, and leaves what it saw in the title.
const seen = [];
const frames = (selector = '') => [...document.querySelectorAll('.frame' + selector)];
const frameNamed = name => frames().filter(frame => frame.textContent === name).sort((a, b) => b.offsetWidth - a.offsetWidth)[0];
const isFullWidth = name => frameNamed(name).offsetWidth >= document.getElementById('graph').offsetWidth - 1;
const tableNames = () => [...document.querySelectorAll('#rows td:last-child')].map(cell => cell.textContent);
function type(text) {
  const box = document.getElementById('search');
  box.value = text;
  box.dispatchEvent(new Event('input'));
}

const [inner, outer] = location.hash.slice(1).split(',').map(decodeURIComponent);
seen.push('first row ' + tableNames()[0], 'wide at first ' + isFullWidth(inner));
seen.push('markup ' + document.querySelectorAll('img').length, 'text ' + frames().some(frame => frame.textContent.includes('<img src=x>')));
type(inner.toUpperCase());
seen.push('matches ' + frames('.match')[0].textContent, 'rows ' + tableNames().every(name => name.includes(inner)));
seen.push('share given ' + /^Matches: [1-9]/.test(document.getElementById('matches').textContent));
type('(no such');
seen.push(document.getElementById('matches').textContent + ' ' + frames('.match').length);
type('');
frameNamed(inner).click();
seen.push('wide when zoomed ' + isFullWidth(inner), 'above ' + frameNamed(outer).classList.contains('above'));
document.getElementById('reset').click();
seen.push('wide after reset ' + isFullWidth(inner));
document.querySelector('#rows tr').click();
seen.push('a row searches ' + document.getElementById('search').value);
document.getElementById('reverse').click();
seen.push('reversed ' + (frameNamed(inner).offsetTop < frameNamed(outer).offsetTop));
document.title = seen.join('; ').replaceAll('>', '}');
