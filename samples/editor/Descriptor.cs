// A new entity as a designer describes it, which is not how the game stores it.
using System;
using System.Linq;

namespace LevelEditor
{
sealed class Descriptor
{
    public string Name;
    public string Prototype;
    public float[] Position = new float[3];

    // Degrees, counterclockwise. It rolls about z, then pitches about x, then yaws about y.
    public double Pitch, Yaw, Roll;

    public void Place(Component[] components)
    {
        Store(components, "Transform.Position", Position);
        Store(components, "Transform.Rotation", Quaternion());
    }

    float[] Quaternion()
    {
        const double HalfRadiansPerDegree = Math.PI / 360;
        double pitch = Pitch * HalfRadiansPerDegree;
        double yaw = Yaw * HalfRadiansPerDegree;
        double roll = Roll * HalfRadiansPerDegree;
        double sinX = Math.Sin(pitch), sinY = Math.Sin(yaw), sinZ = Math.Sin(roll);
        double cosX = Math.Cos(pitch), cosY = Math.Cos(yaw), cosZ = Math.Cos(roll);
        return new[] {
            (float)(cosY * sinX * cosZ + sinY * cosX * sinZ),
            (float)(sinY * cosX * cosZ - cosY * sinX * sinZ),
            (float)(cosY * cosX * sinZ - sinY * sinX * cosZ),
            (float)(cosY * cosX * cosZ + sinY * sinX * sinZ),
        };
    }

    static void Store(Component[] components, string path, float[] lanes)
    {
        Slot slot = Slot.Find(components, path);
        if (slot.Shape.Name != $"vec{lanes.Length}") {
            throw new EditorException($"{path} is no vec{lanes.Length}");
        }
        slot.Write(lanes.SelectMany(lane => BitConverter.GetBytes(lane)).ToArray());
    }
}
}
