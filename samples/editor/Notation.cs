// Values as the user reads and types them.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace LevelEditor
{
sealed class Notation
{
    readonly Level level;

    public Notation(Level level)
    {
        this.level = level;
    }

    public static string Take(Queue<string> words)
    {
        if (words.Count == 0) {
            throw new EditorException("the line ends too soon");
        }
        return words.Dequeue();
    }

    public static float TakeFloat(Queue<string> words) => (float)TakeReal(words, float.MaxValue);

    public string Print(Slot slot)
    {
        if (!slot.Shape.HasParts) {
            return PrintScalar(slot);
        }
        Kind kind = slot.Shape.Kind;
        string parts = string.Join(
            ", ", slot.Parts.Select(part => kind == Kind.Struct ? $"{part.Name} = {Print(part)}"
                                                                : Print(part)));
        bool isVector = kind >= Kind.Vec2 && kind <= Kind.Vec4;
        return kind == Kind.Struct ? "{ " + parts + " }" : isVector ? $"({parts})" : $"[{parts}]";
    }

    // Takes a word for each scalar. A list takes all that are left.
    public void Parse(Slot slot, Queue<string> words)
    {
        if (slot.Shape.Kind == Kind.List) {
            slot.Write(new byte[0]);
            while (words.Count > 0) {
                Parse(slot.Append(), words);
            }
        } else if (slot.Shape.HasParts) {
            slot.Parts.ToList().ForEach(part => Parse(part, words));
        } else {
            slot.Write(ParseScalar(slot.Shape, words));
        }
    }

    string PrintScalar(Slot slot)
    {
        // The bytes are little-endian, so any integer can be read as one of 64 bits.
        var wide = new byte[sizeof(ulong)];
        Array.Copy(slot.Bytes, slot.Offset, wide, 0, Math.Min(wide.Length, slot.Shape.Size));
        ulong bits = BitConverter.ToUInt64(wide, 0);
        int spare = 64 - 8 * slot.Shape.Size;
        switch (slot.Shape.Kind) {
        case Kind.Bool:
            return bits != 0 ? "true" : "false";
        case Kind.Float:
            return PrintReal(BitConverter.ToSingle(wide, 0));
        case Kind.Double:
            return PrintReal(BitConverter.ToDouble(wide, 0));
        case Kind.String:
            string padded = Encoding.UTF8.GetString(slot.Bytes, slot.Offset, slot.Shape.Size);
            return "\"" + padded.Split('\0')[0] + "\"";
        case Kind.Enum:
            return slot.Shape.Members.First(member => member.Value == (int)bits).Key;
        case Kind.Prototype:
            return level.World.NameOf((uint)bits) ?? "null";
        case Kind.Entity:
            return bits == 0 ? "null" : level.Find(bits)?.Name ?? "(stale)";
        default:
            return IsSigned(slot.Shape)
                       ? ((long)bits << spare >> spare).ToString(CultureInfo.InvariantCulture)
                       : $"{bits}";
        }
    }

    byte[] ParseScalar(Shape shape, Queue<string> words)
    {
        if (shape.Kind == Kind.Float || shape.Kind == Kind.Double) {
            return shape.Kind == Kind.Float
                       ? BitConverter.GetBytes(TakeFloat(words))
                       : BitConverter.GetBytes(TakeReal(words, double.MaxValue));
        }
        string word = Take(words);
        switch (shape.Kind) {
        case Kind.Bool:
            Require(word == "true" || word == "false", word, shape.Name);
            return BitConverter.GetBytes(word == "true");
        case Kind.String:
            Require(Encoding.UTF8.GetByteCount(word) <= shape.Capacity, word, shape.Name);
            return Encoding.UTF8.GetBytes(word);
        case Kind.Enum:
            Require(shape.Members.ContainsKey(word), word, shape.Name);
            return BitConverter.GetBytes(shape.Members[word]);
        case Kind.Prototype:
            return BitConverter.GetBytes(word == "null" ? 0 : level.World.FindPrototype(word));
        case Kind.Entity:
            return BitConverter.GetBytes(word == "null" ? 0 : level.Find(word).Handle);
        default:
            return ParseInteger(shape, word);
        }
    }

    static byte[] ParseInteger(Shape shape, string word)
    {
        decimal most = ulong.MaxValue >> (64 - 8 * shape.Size + (IsSigned(shape) ? 1 : 0));
        decimal least = IsSigned(shape) ? -most - 1 : 0;
        decimal value;
        Require(
            decimal.TryParse(word, NumberStyles.Integer, CultureInfo.InvariantCulture, out value) &&
                value >= least && value <= most,
            word, shape.Name);
        return BitConverter.GetBytes(value < 0 ? (ulong)(long)value : (ulong)value)
            .Take(shape.Size)
            .ToArray();
    }

    static double TakeReal(Queue<string> words, double most)
    {
        string word = Take(words);
        double value;
        Require(
            double.TryParse(word, NumberStyles.Float, CultureInfo.InvariantCulture, out value) &&
                Math.Abs(value) <= most,
            word, "number");
        return value;
    }

    static bool IsSigned(Shape shape) => shape.Kind >= Kind.Int8 && shape.Kind <= Kind.Int64;

    static string PrintReal(double value) => value.ToString("0.####", CultureInfo.InvariantCulture);

    static void Require(bool fits, string word, string type)
    {
        if (!fits) {
            throw new EditorException($"'{word}' is no {type}");
        }
    }
}
}
