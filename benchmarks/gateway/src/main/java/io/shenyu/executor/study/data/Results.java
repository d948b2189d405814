package io.shenyu.executor.study.data;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A directory with one file for each finished run. A run that was cut short leaves none, and so is done again. */
public record Results(Path directory) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SUFFIX = ".json.gz";

    public boolean has(String name) {
        return Files.exists(directory.resolve(name + SUFFIX));
    }

    public void save(String name, RunData run) throws IOException {
        Path partial = Files.createDirectories(directory).resolve(name + ".partial");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(partial))) {
            JSON.writeValue(out, run);
        }
        Files.move(partial, directory.resolve(name + SUFFIX), StandardCopyOption.ATOMIC_MOVE);
    }

    public List<RunData> load() throws IOException {
        if (!Files.exists(directory)) {
            return List.of();
        }
        List<RunData> runs = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(SUFFIX)).sorted().toList()) {
                try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
                    runs.add(JSON.readValue(in, RunData.class));
                } catch (IOException damaged) {
                    throw new IOException("Cannot read " + file + ": " + damaged.getMessage(), damaged);
                }
            }
        }
        return runs;
    }
}
