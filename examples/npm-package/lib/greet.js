export function greet(name) {
  if (!name) throw new TypeError('greet needs a name');
  return `Hello, ${name}`;
}
