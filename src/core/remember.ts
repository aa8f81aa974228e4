interface Memory<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** What a map holds for a key. The first time, `make` supplies it. */
export function remembered<Key, Value>(
  memory: Memory<Key, Value>,
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  if (!memory.has(key)) memory.set(key, make());
  return memory.get(key) as Value;
}

/** Values that last as long as their owner does, such as a run. */
export function rememberedByOwner<Value>(): (owner: object, key: string, make: () => Value) => Value {
  const owners = new WeakMap<object, Map<string, Value>>();
  return (owner, key, make) =>
    remembered(
      remembered(owners, owner, () => new Map()),
      key,
      make,
    );
}
