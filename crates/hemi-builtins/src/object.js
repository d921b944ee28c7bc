// https://tc39.es/ecma262/#sec-object.groupby
function groupBy(items, callback) {
  const groups = $startGroups(items, callback);
  let index = 0;
  for (const value of items) $addToGroup(groups, callback(value, index++), value);
  return groups;
}
