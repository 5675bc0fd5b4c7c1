// Does with Bouncy Castle what each line of its input says, and answers with a line.
// Keys are in PEM. The test puts the imports of the library's version before this text.

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

public class FrodoUser {
    public static void main(String[] arguments) throws Exception {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            String[] words = line.split(" ");
            try {
                switch (words[0]) {
                    case "keygen" -> keygen(words[1], Path.of(words[2]), Path.of(words[3]));
                    case "encap" -> encap(Path.of(words[1]), Path.of(words[2]), Path.of(words[3]));
                    default -> decap(Path.of(words[1]), Path.of(words[2]), Path.of(words[3]));
                }
                System.out.println("done");
            } catch (Exception refusal) {
                System.out.println(refusal.toString().replace('\n', ' '));
            }
        }
    }

    static void keygen(String set, Path pk, Path sk) throws Exception {
        var parameters = (FrodoKEMParameters) FrodoKEMParameters.class.getField(set).get(null);
        var generator = new FrodoKEMKeyPairGenerator();
        generator.init(new FrodoKEMKeyGenerationParameters(new SecureRandom(), parameters));
        var pair = generator.generateKeyPair();
        write(pk, "PUBLIC KEY", SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(pair.getPublic()).getEncoded());
        write(sk, "PRIVATE KEY", PrivateKeyInfoFactory.createPrivateKeyInfo(pair.getPrivate()).getEncoded());
    }

    static void encap(Path pk, Path ct, Path ss) throws Exception {
        var key = PublicKeyFactory.createKey(read(pk));
        var sent = new FrodoKEMGenerator(new SecureRandom()).generateEncapsulated(key);
        Files.write(ct, sent.getEncapsulation());
        Files.write(ss, sent.getSecret());
    }

    static void decap(Path sk, Path ct, Path ss) throws Exception {
        var key = (FrodoKEMPrivateKeyParameters) PrivateKeyFactory.createKey(read(sk));
        Files.write(ss, new FrodoKEMExtractor(key).extractSecret(Files.readAllBytes(ct)));
    }

    static byte[] read(Path file) throws Exception {
        try (var reader = new PemReader(Files.newBufferedReader(file))) {
            return reader.readPemObject().getContent();
        }
    }

    static void write(Path file, String label, byte[] der) throws Exception {
        try (var writer = new PemWriter(Files.newBufferedWriter(file))) {
            writer.writeObject(new PemObject(label, der));
        }
    }
}
