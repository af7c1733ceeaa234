// A value of any type within a component's bytes.
using System;
using System.Collections.Generic;
using System.Linq;

namespace LevelEditor
{
sealed class Slot
{
    public readonly string Name;
    public readonly Shape Shape;
    public readonly byte[] Bytes;
    public readonly int Offset;

    public Slot(Component component)
        : this(new Part(component.Shape.Name, component.Shape, 0), component.Bytes)
    {
    }

    Slot(Part part, byte[] bytes)
    {
        Name = part.Name;
        Shape = part.Shape;
        Offset = part.Offset;
        Bytes = bytes;
    }

    public IEnumerable<Slot> Parts =>
        Shape.Parts(Bytes, Offset).Select(part => new Slot(part, Bytes));

    // Follows a path such as "Patrol.Stops.2.Wait".
    public static Slot Find(Component[] components, string path)
    {
        IEnumerable<Slot> choices = components.Select(component => new Slot(component));
        Slot found = null;
        foreach (string name in path.Split('.')) {
            found = choices.FirstOrDefault(choice => choice.Name == name);
            if (found == null) {
                throw new EditorException($"it has no {path}");
            }
            choices = found.Parts;
        }
        return found;
    }

    // Zeroes what `value` does not fill.
    public void Write(byte[] value)
    {
        Array.Clear(Bytes, Offset, Shape.Size);
        value.CopyTo(Bytes, Offset);
    }

    // Makes a list one longer, and returns the new item.
    public Slot Append()
    {
        int count = BitConverter.ToInt32(Bytes, Offset);
        if (count == Shape.Capacity) {
            throw new EditorException($"{Name} holds up to {count} items");
        }
        BitConverter.GetBytes(count + 1).CopyTo(Bytes, Offset);
        return new Slot(Shape.Item(Offset, count), Bytes);
    }
}
}
