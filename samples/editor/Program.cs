// A level editor's back end. It takes a command a line, where a front end would have buttons.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Text.RegularExpressions;

namespace LevelEditor
{
sealed class Program
{
    const string Help = @"usage: editor [FILE]
Runs the commands in FILE, or those typed if it is '-'. Without one it gives a tour.

  prototypes                      list what can be created
  create NAME PROTOTYPE [at X Y Z] [turned PITCH YAW ROLL]
  set NAME Component.Field VALUE...
  remove NAME
  undo, redo
  list                            list the level
  show NAME                       print its components
  select NAME                     hold on to its handle, which then goes by the name 'selection'";

    readonly Level level;
    readonly Notation notation;
    ulong selection;

    Program(World world)
    {
        level = new Level(world);
        notation = new Notation(level);
    }

    static int Main(string[] arguments)
    {
        string path = arguments.FirstOrDefault();
        if (arguments.Length > 1 ||
            (path != null && path != "-" && path.StartsWith("-", StringComparison.Ordinal))) {
            Console.WriteLine(Help);
            return path == "--help" || path == "-h" ? 0 : 2;
        }
        Console.OutputEncoding = new UTF8Encoding(false);
        try {
            using (var input = Open(path))
            {
                using (var world = new World())
                {
                    new Program(world).Run(input, path != "-" || Console.IsInputRedirected);
                }
            }
            return 0;
        } catch (Exception error)
            when (error is IOException || error is UnauthorizedAccessException ||
                  error is ArgumentException || error is EditorException) {
            Console.Error.WriteLine($"editor: {error.Message}");
            return 1;
        }
    }

    static StreamReader Open(string path)
    {
        if (path == null) {
            return new StreamReader(
                Assembly.GetExecutingAssembly().GetManifestResourceStream("tour.txt"));
        }
        return new StreamReader(path == "-" ? Console.OpenStandardInput() : File.OpenRead(path));
    }

    void Run(TextReader input, bool echoes)
    {
        for (string line = input.ReadLine(); line != null; line = input.ReadLine()) {
            var words = new Queue<string>(Regex.Matches(line, "\"[^\"]*\"|\\S+")
                                              .Cast<Match>()
                                              .Select(match => match.Value.Trim('"')));
            bool isCommand =
                words.Count > 0 && !words.Peek().StartsWith("#", StringComparison.Ordinal);
            if (echoes) {
                Console.WriteLine(isCommand ? $"> {line}" : line);
            }
            try {
                if (isCommand) {
                    Execute(words);
                }
            } catch (EditorException error) {
                Console.WriteLine($"error: {error.Message}");
            }
        }
    }

    void Execute(Queue<string> words)
    {
        string verb = words.Dequeue();
        switch (verb) {
        case "create":
            level.Create(ReadDescriptor(words));
            return;
        case "set":
            Set(Find(Notation.Take(words)), Notation.Take(words), words);
            return;
        }
        Thing thing = verb == "remove" || verb == "show" || verb == "select"
                          ? Find(Notation.Take(words))
                          : null;
        RequireEnd(words);
        switch (verb) {
        case "prototypes":
            Console.WriteLine(string.Join(", ", level.World.Prototypes));
            break;
        case "list":
            foreach (Thing each in level.Things) {
                Console.WriteLine($"{each.Name} : {level.World.NameOf(each.Prototype)}");
            }
            break;
        case "show":
            foreach (Slot slot in level.World.Read(thing.Handle)
                         .Select(component => new Slot(component))) {
                Console.WriteLine($"{slot.Name} {notation.Print(slot)}");
            }
            break;
        case "select":
            selection = thing.Handle;
            break;
        case "remove":
            level.Remove(thing);
            break;
        case "undo":
            Console.WriteLine($"undone: {level.Undo()}");
            break;
        case "redo":
            Console.WriteLine($"redone: {level.Redo()}");
            break;
        case "help":
            Console.WriteLine(Help);
            break;
        default:
            throw new EditorException($"'{verb}' is no command; try 'help'");
        }
    }

    Thing Find(string name)
    {
        Thing thing = name == "selection" ? level.Find(selection) : level.Find(name);
        if (thing == null) {
            throw new EditorException(selection == 0 ? "nothing is selected"
                                                     : "the selected handle is stale");
        }
        return thing;
    }

    void Set(Thing thing, string path,
             Queue<string> words) => level.Edit($"set {thing.Name} {path}", thing,
                                                components =>
                                                {
                                                    notation.Parse(Slot.Find(components, path),
                                                                   words);
                                                    RequireEnd(words);
                                                });

    static Descriptor ReadDescriptor(Queue<string> words)
    {
        var descriptor =
            new Descriptor { Name = Notation.Take(words), Prototype = Notation.Take(words) };
        if (descriptor.Name == "selection" || descriptor.Name == "null") {
            throw new EditorException($"'{descriptor.Name}' is taken");
        }
        while (words.Count > 0 && (words.Peek() == "at" || words.Peek() == "turned")) {
            bool isPosition = words.Dequeue() == "at";
            float[] three = { Notation.TakeFloat(words), Notation.TakeFloat(words),
                              Notation.TakeFloat(words) };
            if (isPosition) {
                descriptor.Position = three;
            } else {
                descriptor.Pitch = three[0];
                descriptor.Yaw = three[1];
                descriptor.Roll = three[2];
            }
        }
        RequireEnd(words);
        return descriptor;
    }

    static void RequireEnd(Queue<string> words)
    {
        if (words.Count > 0) {
            throw new EditorException($"'{words.Peek()}' is one word too many");
        }
    }
}
}
