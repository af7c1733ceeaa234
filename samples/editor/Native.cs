// The part of <ntl/ntl.h> that the editor uses, declared as C has it.
using System;
using System.Runtime.InteropServices;

namespace LevelEditor
{
enum Status {
    Ok,
    Cancelled,
    Gone
}

enum Kind {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float,
    Double,
    String,
    Vec2,
    Vec3,
    Vec4,
    Entity,
    Prototype,
    Enum,
    Struct,
    Array,
    List,
}

// C's bool is one byte, where .NET would marshal four. So it is a byte in all of these.

[StructLayout(LayoutKind.Sequential)]
struct NativeType {
    public IntPtr Name, FormerNames;
    public Kind Kind;
    public uint Size, Count, ItemsOffset;
    public byte Constrained;
    public IntPtr Element, Fields, Members, Defaults;
}

[StructLayout(LayoutKind.Sequential)]
struct NativeField {
    public IntPtr Name, FormerNames, Type;
    public uint Offset;
    public byte Transient;
}

[StructLayout(LayoutKind.Sequential)]
struct NativeMember {
    public IntPtr Name, FormerNames;
    public int Value;
}

[StructLayout(LayoutKind.Sequential)]
struct Initializer {
    public uint Component, Offset, Size;
    public IntPtr Value;
}

// The rest of the descriptor stays zero, which means the defaults. Its size never changes.
[StructLayout(LayoutKind.Sequential, Size = 304)]
struct WorldDescriptor {
    public IntPtr Schema;
    public ulong Seed;
    public int Threading;
}

static class Native
{
    public const uint LeastVersion = 1000000; // 1.0.0
    public const uint FirstPrototype = 0x3000000;
    public const int Inline = 1;

    const string Library = "level";

    [DllImport(Library)]
    public static extern uint ntl_version();

    [DllImport(Library)]
    public static extern IntPtr ntl_library_schema(UIntPtr index);

    [DllImport(Library)]
    public static extern IntPtr ntl_name_of(IntPtr schema, uint id);

    [DllImport(Library)]
    public static extern IntPtr ntl_type_of(IntPtr schema, uint id);

    [DllImport(Library)]
    public static extern IntPtr ntl_status_text(Status status);

    [DllImport(Library)]
    public static extern IntPtr ntl_world_create(ref WorldDescriptor descriptor);

    [DllImport(Library)]
    public static extern void ntl_world_destroy(IntPtr world);

    [DllImport(Library)]
    public static extern IntPtr ntl_world_gateway(IntPtr world);

    [DllImport(Library)]
    public static extern IntPtr ntl_gateway_error(IntPtr gateway);

    [DllImport(Library)]
    public static extern ulong ntl_spawn_with(IntPtr gateway, uint prototype,
                                              Initializer[] initializers, UIntPtr count);

    [DllImport(Library)]
    public static extern Status ntl_destroy(IntPtr gateway, ulong entity);

    [DllImport(Library)]
    public static extern Status ntl_set(IntPtr gateway, ulong entity, Initializer[] initializers,
                                        UIntPtr count);

    [DllImport(Library)]
    public static extern Status ntl_read(IntPtr gateway, ulong entity, uint component,
                                         [Out] byte[] value, UIntPtr size);

    [DllImport(Library)]
    [return:MarshalAs(UnmanagedType.I1)]
    public static extern bool ntl_alive(IntPtr gateway, ulong entity);

    [DllImport(Library)]
    public static extern Status ntl_list_components(IntPtr gateway, ulong entity,
                                                    [Out] uint[] components, UIntPtr capacity,
                                                    out UIntPtr count);
}
}
