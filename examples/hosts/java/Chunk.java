// A compiled world fills a direct buffer in place, through JNA.
//   tuff compile ../../desert.lua -o libdesert.so
//   java -cp /usr/share/java/jna.jar Chunk.java ./libdesert.so SEED CX CZ [SIDE]
// It prints a chunk as `tuff chunk --stage surface` does, and times the square of chunks that starts there.
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.util.Locale;
import java.util.Map;

public final class Chunk {
  static final int STAGE_SURFACE = 3;
  static final int TOGETHER = 4;
  static final int COLUMNS = 16 * 16;

  public interface Tuff extends Library {
    int tuff_compiled_open(PointerByReference world, Pointer error);
    void tuff_close(Pointer world);
    Info tuff_describe(Pointer world);
    int tuff_parse_seed(String text, LongByReference seed, Pointer error);
    int tuff_seed(Pointer world, long seed, PointerByReference sampler, Pointer error);
    void tuff_release(Pointer sampler);
    int tuff_chunks(Pointer sampler, int stage, int[] area, ChunkBuffers buffers, Pointer error);
  }

  /** The start of tuff_info. */
  @Structure.FieldOrder({"apiVersion", "lastStage", "minY", "height", "filledHeight", "cellWidth", "cellHeight",
      "seaLevel", "defaultBlock", "defaultFluid", "blocks", "blockCount"})
  public static final class Info extends Structure {
    public int apiVersion, lastStage, minY, height, filledHeight, cellWidth, cellHeight, seaLevel;
    public short defaultBlock, defaultFluid;
    public Pointer blocks;
    public long blockCount;
  }

  @Structure.
  FieldOrder({"blocks", "blockCapacity", "worldSurface", "oceanFloor", "heightCapacity", "biomes", "biomeCapacity"})
  public static final class ChunkBuffers extends Structure {
    public Pointer blocks, worldSurface, oceanFloor, biomes;
    public long blockCapacity, heightCapacity, biomeCapacity;
  }

  /** One thread's use of a library under one seed. */
  static final class SeededWorld implements AutoCloseable {
    final int height;
    final String[] states;
    private final Tuff tuff;
    private final Memory error = new Memory(4096);
    private final PointerByReference sampler = new PointerByReference();

    SeededWorld(File library, String seedText) {
      tuff = Native.load(library.getAbsolutePath(), Tuff.class, Map.of(Library.OPTION_STRING_ENCODING, "UTF-8"));
      var world = new PointerByReference();
      var seed = new LongByReference();
      require(tuff.tuff_parse_seed(seedText, seed, error));
      require(tuff.tuff_compiled_open(world, error));
      try {
        Info info = tuff.tuff_describe(world.getValue());
        height = info.height;
        states = info.blocks.getStringArray(0, (int) info.blockCount);
        require(tuff.tuff_seed(world.getValue(), seed.getValue(), sampler, error));
      } finally {
        tuff.tuff_close(world.getValue());
      }
    }

    /** By the chunk's z and x, and then the block's z, x and y. */
    void fillChunks(int x, int z, int side, ShortBuffer blocks) {
      var buffers = new ChunkBuffers();
      buffers.blocks = Native.getDirectBufferPointer(blocks);
      buffers.blockCapacity = blocks.capacity();
      require(tuff.tuff_chunks(sampler.getValue(), STAGE_SURFACE, new int[] {x, z, side, side}, buffers, error));
    }

    @Override
    public void close() {
      tuff.tuff_release(sampler.getValue());
    }

    private void require(int status) {
      if (status != 0) throw new IllegalStateException(error.getString(Integer.BYTES, "UTF-8"));
    }
  }

  static void printChunk(SeededWorld world, ShortBuffer blocks) {
    var names = new String[world.states.length];
    for (int id = 0; id < names.length; ++id) names[id] = world.states[id].split("\\[")[0];
    var text = new StringBuilder();
    for (int column = 0; column < COLUMNS; ++column) {
      text.append(column % 16).append(' ').append(column / 16);
      for (int start = column * world.height, end = start, top = start + world.height; start < top; start = end) {
        while (end < top && names[blocks.get(end)].equals(names[blocks.get(start)])) ++end;
        text.append(' ').append(names[blocks.get(start)]).append('*').append(end - start);
      }
      text.append('\n');
    }
    System.out.print(text);
  }

  public static void main(String[] args) {
    if (args.length < 4) throw new IllegalArgumentException("usage: Chunk LIBRARY SEED CX CZ [SIDE]");
    int firstX = Integer.parseInt(args[2]);
    int firstZ = Integer.parseInt(args[3]);
    int side = args.length > 4 ? Integer.parseInt(args[4]) : TOGETHER;
    try (var world = new SeededWorld(new File(args[0]), args[1])) {
      ShortBuffer blocks = ByteBuffer.allocateDirect(TOGETHER * TOGETHER * COLUMNS * world.height * Short.BYTES)
                               .order(ByteOrder.nativeOrder())
                               .asShortBuffer();
      world.fillChunks(firstX, firstZ, 1, blocks);
      printChunk(world, blocks);

      int chunks = 0;
      long start = System.nanoTime();
      for (int z = 0; z < side; z += TOGETHER) {
        for (int x = 0; x < side; x += TOGETHER, chunks += TOGETHER * TOGETHER)
          world.fillChunks(firstX + x, firstZ + z, TOGETHER, blocks);
      }
      System.err.printf(Locale.ROOT, "%.1f us per chunk%n", (System.nanoTime() - start) / 1e3 / chunks);
    }
  }
}
