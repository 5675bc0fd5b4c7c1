// Opens each folder's pk.der and sk.der in Bouncy Castle, and writes what comes of them there.
// The test puts the imports of the library's version before this text.

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;

public class KeyUser {
    public static void main(String[] folders) throws Exception {
        for (String name : folders) {
            Path folder = Path.of(name);
            try {
                var pk = PublicKeyFactory.createKey(Files.readAllBytes(folder.resolve("pk.der")));
                var sent = new CMCEKEMGenerator(new SecureRandom()).generateEncapsulated(pk);
                Files.write(folder.resolve("ct"), sent.getEncapsulation());
                Files.write(folder.resolve("sent"), sent.getSecret());
                var info = SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(pk);
                Files.write(folder.resolve("their.pk"), info.getEncoded());

                var sk = PrivateKeyFactory.createKey(Files.readAllBytes(folder.resolve("sk.der")));
                var extractor = new CMCEKEMExtractor((CMCEPrivateKeyParameters) sk);
                Files.write(folder.resolve("received"), extractor.extractSecret(sent.getEncapsulation()));
                var secretInfo = PrivateKeyInfoFactory.createPrivateKeyInfo(sk);
                Files.write(folder.resolve("their.sk"), secretInfo.getEncoded());
            } catch (java.io.IOException | RuntimeException refusal) {
                System.out.println(name + ": " + refusal);
            }
        }
    }
}
