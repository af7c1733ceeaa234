// The library's description of a type, copied to where C# can use it safely.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace LevelEditor
{
// A mistake of the user's, after which the level is as it was.
sealed class EditorException : Exception
{
    public EditorException(string message) : base(message)
    {
    }
}

// A field, an item or a lane, and where it starts in its component.
sealed class Part
{
    public readonly string Name;
    public readonly Shape Shape;
    public readonly int Offset;

    public Part(string name, Shape shape, int offset)
    {
        Name = name;
        Shape = shape;
        Offset = offset;
    }
}

sealed class Shape
{
    static readonly Shape Lane = new Shape();

    public readonly string Name = "float";
    public readonly Kind Kind = Kind.Float;
    public readonly int Size = sizeof(float);
    public readonly int Capacity;
    public readonly Dictionary<string, int> Members = new Dictionary<string, int>();

    readonly List<Part> fields = new List<Part>();
    readonly Shape element;
    readonly int itemsOffset;

    Shape()
    {
    }

    public Shape(IntPtr address)
    {
        NativeType type = Marshal.PtrToStructure<NativeType>(address);
        Name = Marshal.PtrToStringUTF8(type.Name);
        Kind = type.Kind;
        Size = (int)type.Size;
        Capacity = (int)type.Count;
        itemsOffset = (int)type.ItemsOffset;
        if (Kind == Kind.Struct) {
            fields.AddRange(
                Read<NativeField>(type.Fields)
                    .Select(field => new Part(Marshal.PtrToStringUTF8(field.Name),
                                              new Shape(field.Type), (int)field.Offset)));
        } else if (Kind == Kind.Enum) {
            Members = Read<NativeMember>(type.Members)
                          .ToDictionary(member => Marshal.PtrToStringUTF8(member.Name),
                                        member => member.Value);
        } else if (Kind == Kind.Array || Kind == Kind.List) {
            element = new Shape(type.Element);
        } else if (Kind >= Kind.Vec2 && Kind <= Kind.Vec4) {
            element = Lane;
            Capacity = Size / Lane.Size;
        }
    }

    public bool HasParts => Kind == Kind.Struct || element != null;

    // Those of the value at `offset`. A list has as many as it now holds.
    public IEnumerable<Part> Parts(byte[] bytes, int offset)
    {
        if (element == null) {
            return fields.Select(field => new Part(field.Name, field.Shape, offset + field.Offset));
        }
        int count = Kind == Kind.List ? BitConverter.ToInt32(bytes, offset) : Capacity;
        return Enumerable.Range(0, count).Select(index => Item(offset, index));
    }

    // Items are named from 1, as in Lua.
    public Part Item(int offset,
                     int index) => new Part($"{index + 1}", element,
                                            offset + itemsOffset + index * element.Size);

    // Where the value holds handles of entities.
    public IEnumerable<int> Handles(byte[] bytes, int offset) =>
        Kind == Kind.Entity
            ? new[] { offset }
            : Parts(bytes, offset).SelectMany(part => part.Shape.Handles(bytes, part.Offset));

    IEnumerable<T> Read<T>(IntPtr array) =>
        Enumerable.Range(0, Capacity)
            .Select(index => Marshal.PtrToStructure<T>(array + index * Marshal.SizeOf<T>()));
}
}
