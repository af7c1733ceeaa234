// An NTL world, whose components come and go as bytes.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace LevelEditor
{
sealed class Component
{
    public readonly uint Id;
    public readonly Shape Shape;
    public readonly byte[] Bytes;

    public Component(uint id, Shape shape, byte[] bytes)
    {
        Id = id;
        Shape = shape;
        Bytes = bytes;
    }

    public Component Copy() => new Component(Id, Shape, (byte[])Bytes.Clone());
}

sealed class World : IDisposable
{
    public readonly List<string> Prototypes = new List<string>();

    readonly IntPtr schema = Native.ntl_library_schema(UIntPtr.Zero);
    IntPtr world;
    IntPtr gateway;

    public World()
    {
        // What Native.cs declares stays as it is in every later release.
        if (Native.ntl_version() < Native.LeastVersion) {
            throw new EditorException("the library was built with too old a release of NTL");
        }
        // An inline world has done each action when its call returns.
        var descriptor = new WorldDescriptor { Schema = schema, Threading = Native.Inline };
        world = Native.ntl_world_create(ref descriptor);
        if (world == IntPtr.Zero) {
            throw new EditorException("the world could not be created");
        }
        gateway = Native.ntl_world_gateway(world);
        for (uint id = Native.FirstPrototype; NameOf(id) != null; id++) {
            Prototypes.Add(NameOf(id));
        }
    }

    public void Dispose()
    {
        Native.ntl_world_destroy(world);
        world = gateway = IntPtr.Zero;
    }

    public string NameOf(uint id) => Marshal.PtrToStringUTF8(Native.ntl_name_of(schema, id));

    public uint FindPrototype(string name)
    {
        int index = Prototypes.IndexOf(name);
        if (index < 0) {
            throw new EditorException($"there is no prototype '{name}'");
        }
        return Native.FirstPrototype + (uint)index;
    }

    public bool IsAlive(ulong entity) => Native.ntl_alive(gateway, entity);

    public void Destroy(ulong entity) => Check(Native.ntl_destroy(gateway, entity));

    public ulong Spawn(uint prototype, params Component[] components)
    {
        ulong entity = WithInitializers(components, (initializers, count) => Native.ntl_spawn_with(
                                                        gateway, prototype, initializers, count));
        if (entity == 0) {
            throw new EditorException(Marshal.PtrToStringUTF8(Native.ntl_gateway_error(gateway)));
        }
        return entity;
    }

    public void Write(ulong entity, params Component[] components) => Check(WithInitializers(
        components, (initializers, count) => Native.ntl_set(gateway, entity, initializers, count)));

    public Component[] Read(ulong entity)
    {
        UIntPtr count;
        Check(Native.ntl_list_components(gateway, entity, null, UIntPtr.Zero, out count));
        var ids = new uint[(ulong)count];
        Check(Native.ntl_list_components(gateway, entity, ids, count, out count));
        return ids.Select(id => Read(entity, id)).ToArray();
    }

    Component Read(ulong entity, uint id)
    {
        var shape = new Shape(Native.ntl_type_of(schema, id));
        var bytes = new byte[shape.Size];
        Check(Native.ntl_read(gateway, entity, id, bytes, (UIntPtr)bytes.Length));
        return new Component(id, shape, bytes);
    }

    static void Check(Status status)
    {
        if (status != Status.Ok) {
            throw new EditorException(Marshal.PtrToStringUTF8(Native.ntl_status_text(status)));
        }
    }

    // The runtime copies what it is given, so the bytes need stay in place only for the call.
    static T WithInitializers<T>(Component[] components, Func<Initializer[], UIntPtr, T> call)
    {
        var pins = new List<GCHandle>();
        try {
            var initializers = new Initializer[components.Length];
            for (int i = 0; i < components.Length; i++) {
                pins.Add(GCHandle.Alloc(components[i].Bytes, GCHandleType.Pinned));
                initializers[i].Component = components[i].Id;
                initializers[i].Size = (uint)components[i].Bytes.Length;
                initializers[i].Value = pins[i].AddrOfPinnedObject();
            }
            return call(initializers, (UIntPtr)initializers.Length);
        } finally {
            pins.ForEach(pin => pin.Free());
        }
    }
}
}
