// Signs or verifies with Bouncy Castle. The test puts the library's imports before this text.
//
//     sign HEIGHT LAYERS PK MESSAGE SIGNATURE, or verify FAMILY PK MESSAGE SIGNATURE

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.*;
import java.security.spec.X509EncodedKeySpec;

public class XmssUser {
    public static void main(String[] words) throws Exception {
        Security.addProvider(new BouncyCastlePQCProvider());
        int first = words.length - 3;
        Path pk = Path.of(words[first]), signature = Path.of(words[first + 2]);
        byte[] message = Files.readAllBytes(Path.of(words[first + 1]));
        if (words[0].equals("sign"))
            sign(Integer.parseInt(words[1]), Integer.parseInt(words[2]), pk, message, signature);
        else
            System.out.println(verify(words[1], pk, message, signature));
    }

    static void sign(int height, int layers, Path pk, byte[] message, Path out) throws Exception {
        String family = layers == 1 ? "XMSS" : "XMSSMT";
        var generator = KeyPairGenerator.getInstance(family, "BCPQC");
        generator.initialize(layers == 1 ? new XMSSParameterSpec(height, "SHA256")
                                         : new XMSSMTParameterSpec(height, layers, "SHA256"));
        var pair = generator.generateKeyPair();
        try (var writer = new PemWriter(Files.newBufferedWriter(pk))) {
            writer.writeObject(new PemObject("PUBLIC KEY", pair.getPublic().getEncoded()));
        }
        var signer = Signature.getInstance(family + "-SHA256", "BCPQC");
        signer.initSign(pair.getPrivate());
        signer.update(message);
        Files.write(out, signer.sign());
    }

    static boolean verify(String family, Path pk, byte[] message, Path in) throws Exception {
        try (var reader = new PemReader(Files.newBufferedReader(pk))) {
            var der = new X509EncodedKeySpec(reader.readPemObject().getContent());
            var verifier = Signature.getInstance(family + "-SHA256", "BCPQC");
            verifier.initVerify(KeyFactory.getInstance(family, "BCPQC").generatePublic(der));
            verifier.update(message);
            return verifier.verify(Files.readAllBytes(in));
        }
    }
}
