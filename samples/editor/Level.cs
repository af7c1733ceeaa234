// The things in a level, and the history of changes to them.
using System;
using System.Collections.Generic;
using System.Linq;

namespace LevelEditor
{
// What the user thinks of as one entity. A handle never comes back once its entity is
// destroyed, so each time a thing is restored it gets a new one.
sealed class Thing
{
    public readonly string Name;
    public readonly uint Prototype;
    public ulong Handle;

    public Thing(string name, uint prototype)
    {
        Name = name;
        Prototype = prototype;
    }
}

sealed class Level
{
    // A thing's components on each side of a change, or null where it does not exist.
    sealed class Step
    {
        public string Title;
        public Thing Thing;
        public Component[] Before, After;
    }

    public readonly World World;

    readonly SortedDictionary<string, Thing> things =
        new SortedDictionary<string, Thing>(StringComparer.Ordinal);
    readonly Dictionary<ulong, Thing> owners = new Dictionary<ulong, Thing>(); // Stale handles too.
    readonly Stack<Step> done = new Stack<Step>();
    readonly Stack<Step> undone = new Stack<Step>();

    public Level(World world)
    {
        World = world;
    }

    public IEnumerable<Thing> Things => things.Values;

    public Thing Find(string name)
    {
        Thing thing;
        if (!things.TryGetValue(name, out thing)) {
            throw new EditorException($"nothing is named '{name}'");
        }
        return thing;
    }

    // Null for a stale handle. Only the world can tell, since handlers may destroy entities too.
    public Thing Find(ulong handle) => World.IsAlive(handle) && owners.ContainsKey(handle)
                                           ? owners[handle]
                                           : null;

    public void Create(Descriptor descriptor)
    {
        if (things.ContainsKey(descriptor.Name)) {
            throw new EditorException($"'{descriptor.Name}' is taken");
        }
        var thing = new Thing(descriptor.Name, World.FindPrototype(descriptor.Prototype));
        Apply(thing, new Component[0]);
        try {
            Component[] components = World.Read(thing.Handle);
            descriptor.Place(components);
            Do($"create {thing.Name}", thing, null, components);
        } catch (EditorException) {
            Apply(thing, null);
            throw;
        }
    }

    // `edit` changes copies, so one that fails half way does no harm.
    public void Edit(string title, Thing thing, Action<Component[]> edit)
    {
        Component[] components = World.Read(thing.Handle);
        edit(components);
        Do(title, thing, World.Read(thing.Handle), components);
    }

    public void Remove(Thing thing) => Do($"remove {thing.Name}", thing, World.Read(thing.Handle),
                                          null);

    // These return the step's title.
    public string Undo() => Move(done, undone, step => step.Before, "undo");

    public string Redo() => Move(undone, done, step => step.After, "redo");

    string Move(Stack<Step> from, Stack<Step> to, Func<Step, Component[]> side, string verb)
    {
        if (from.Count == 0) {
            throw new EditorException($"there is nothing to {verb}");
        }
        Apply(from.Peek().Thing, side(from.Peek()));
        to.Push(from.Pop());
        return to.Peek().Title;
    }

    void Do(string title, Thing thing, Component[] before, Component[] after)
    {
        Apply(thing, after);
        done.Push(new Step { Title = title, Thing = thing, Before = before, After = after });
        undone.Clear();
    }

    void Apply(Thing thing, Component[] components)
    {
        if (components == null) {
            World.Destroy(thing.Handle);
            things.Remove(thing.Name);
        } else if (World.IsAlive(thing.Handle)) {
            World.Write(thing.Handle, WithLatestHandles(components));
        } else {
            thing.Handle = World.Spawn(thing.Prototype, components);
            owners[thing.Handle] = things[thing.Name] = thing;
            // Whatever pointed at it before it was removed should do so again.
            foreach (Thing other in Things.Where(other => World.IsAlive(other.Handle))) {
                World.Write(other.Handle, WithLatestHandles(World.Read(other.Handle)));
            }
        }
    }

    Component[] WithLatestHandles(Component[] components) =>
        components.Select(WithLatestHandles).ToArray();

    Component WithLatestHandles(Component component)
    {
        Component copy = component.Copy();
        foreach (int offset in copy.Shape.Handles(copy.Bytes, 0)) {
            Thing owner;
            if (owners.TryGetValue(BitConverter.ToUInt64(copy.Bytes, offset), out owner)) {
                BitConverter.GetBytes(owner.Handle).CopyTo(copy.Bytes, offset);
            }
        }
        return copy;
    }
}
}
