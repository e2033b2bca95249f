// A small repository as plain data, and the changes that can be made to it. A dialect turns it into files.

const KINDS = ["claim", "claim", "settings", "deployment"];
const NAMESPACES = ["$ID", "$ID", "$ID-other"];

/** Mulberry32, so that a seed gives the same scenario on every machine. */
function diceFor(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  return { chance: (odds) => next() < odds, pick: (choices) => choices[Math.floor(next() * choices.length)] };
}

/** An owner's `parent` is the directory that holds its manifest, and an object's `directory` is that of its owner. */
function generate(dice, dialect) {
  const { chance, pick } = dice;
  const owners = [];
  const objects = [];
  for (const name of ["shop", "billing", "blog"].slice(0, pick([2, 2, 3]))) {
    const parent = owners.length > 0 && chance(0.25) ? pick(owners).directory : undefined;
    const settings = Object.assign({}, ...dialect.settings.filter(() => chance(0.12)));
    // It waits only for an earlier owner, so that the base always syncs.
    const after = dialect.orders && owners.length > 0 && chance(0.3) ? pick(owners).name : undefined;
    owners.push({ name, directory: name, parent, settings, after, listed: chance(0.3), readme: chance(0.5) });
    for (let count = pick([1, 2, 3]); count > 0; count -= 1) {
      const kind = chance(0.08) ? dialect.extraKind : pick(KINDS);
      const marks = chance(0.3) ? pick(dialect.marks) : {};
      objects.push({ kind, name: `${name}-${count}`, namespace: pick(NAMESPACES), directory: name, marks });
    }
  }
  if (chance(0.3)) {
    const marks = chance(0.3) ? pick(dialect.marks) : {};
    objects.push({ kind: "namespace", name: "$ID-other", directory: pick(owners).directory, marks });
  }
  return { owners, objects };
}

/** Each edits the repository in place. `object` and `owner` are picked at random, and `other` is another owner. */
const EDITS = {
  "remove an object": ({ repository, object }) => remove(repository.objects, object),
  "rename an object": ({ object }) =>
    object.kind !== "namespace" && Object.assign(object, { name: `${object.name}-new` }),
  "move an object": ({ object, other }) => Object.assign(object, { directory: other.directory }),
  "mark an object": ({ object, dice, dialect }) => Object.assign(object, { marks: dice.pick([{}, ...dialect.marks]) }),
  "edit values": ({ object }) => Object.assign(object, { edited: true }),
  "edit an immutable field": ({ object }) => Object.assign(object, { reshaped: true }),
  "force an immutable field": ({ object, dialect }) => Object.assign(object, { reshaped: true, marks: dialect.force }),
  "empty an owner": ({ repository, owner }) => {
    repository.objects = repository.objects.filter(({ directory }) => directory !== owner.directory);
  },
  "remove an owner": ({ repository, owner }) => remove(repository.owners, owner),
  "rename an owner": ({ repository, owner }) => {
    for (const dependent of repository.owners) if (dependent.after === owner.name) dependent.after += "-new";
    owner.name += "-new";
  },
  "move an owner": ({ owner, other }) =>
    Object.assign(owner, { parent: owner.parent || other.parent || other === owner ? undefined : other.directory }),
  "move a directory": ({ repository, owner }) => {
    const [from, to] = [owner.directory, `${owner.directory}-moved`];
    for (const child of repository.owners) if (child.parent === from) child.parent = to;
    for (const item of [...repository.objects, owner]) if (item.directory === from) item.directory = to;
  },
  "split an owner": ({ repository, object, dice, dialect }) => {
    const from = repository.owners.find(({ directory }) => directory === object.directory);
    const name = `split-${repository.owners.length}`;
    const after = dialect.orders && dice.chance(0.3) ? from?.name : undefined;
    repository.owners.push({ name, directory: name, settings: {}, after });
    object.directory = name;
  },
  "change a setting": ({ owner, dice, dialect }) =>
    Object.assign(owner, { settings: dice.pick([{}, ...dialect.settings]) }),
  "suspend an owner": ({ owner, dialect }) =>
    Object.assign(owner, { settings: { ...owner.settings, ...dialect.suspend } }),
};

function remove(list, item) {
  list.splice(list.indexOf(item), 1);
}

function difference(before, after) {
  const paths = Object.keys({ ...before, ...after });
  const changed = paths.filter((path) => JSON.stringify(before[path]) !== JSON.stringify(after[path]));
  return Object.fromEntries(changed.map((path) => [path, after[path] ?? null]));
}

/** One commit of up to three edits. An owner can be suspended only once it has synced, so that takes a commit before. */
export function randomScenario(seed, dialect) {
  const dice = diceFor(seed);
  const repository = generate(dice, dialect);
  const commits = [dialect.files(repository)];
  const commit = () => commits.push(dialect.files(repository));
  const edit = (name) => {
    const [object, owner, other] = [
      dice.pick(repository.objects),
      dice.pick(repository.owners),
      dice.pick(repository.owners),
    ];
    if (object && owner) EDITS[name]({ repository, object, owner, other, dice, dialect });
    return name;
  };

  const names = [];
  if (dice.chance(0.08)) {
    names.push(`${edit("suspend an owner")} first`);
    commit();
  }
  const isUnchanged = () => Object.keys(difference(commits.at(-1), dialect.files(repository))).length === 0;
  for (let count = dice.pick([1, 2, 2, 3]); count > 0 || isUnchanged(); count -= 1)
    names.push(edit(dice.pick(Object.keys(EDITS))));
  commit();
  const changes = commits.slice(1).map((files, index) => difference(commits[index], files));
  return { name: `seed ${seed}: ${names.join(", ")}`, before: commits[0], changes };
}
