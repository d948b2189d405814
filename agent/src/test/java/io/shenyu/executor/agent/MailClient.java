package io.shenyu.executor.agent;

import static io.shenyu.executor.agent.Rig.readLine;
import static io.shenyu.executor.agent.Rig.write;

import jakarta.mail.Message.RecipientType;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.Socket;
import java.util.Properties;
import org.eclipse.angus.mail.smtp.SMTPTransport;

/** Jakarta Mail, against an SMTP server that stalls on the recipient, before the mail has gone out. */
final class MailClient {
    private MailClient() {}

    static Client start(Rig rig) throws IOException {
        var settings = new Properties();
        settings.setProperty("mail.from", "sender@example.invalid");
        settings.setProperty("mail.smtp.localhost", "example.invalid");
        settings.setProperty("mail.smtp.host", Rig.HOST);
        settings.setProperty("mail.smtp.port", "" + rig.serve(connection -> serve(connection, rig.stall)));
        Session session = Session.getInstance(settings);
        return number -> {
            var mail = new MimeMessage(session);
            mail.setRecipients(RecipientType.TO, number + "@example.invalid");
            mail.setText("Your order has shipped.");
            try (var transport = (SMTPTransport) session.getTransport("smtp")) {
                transport.connect();
                transport.sendMessage(mail, mail.getAllRecipients());
                return Integer.parseInt(
                        transport.getLastServerResponse().strip().substring("250 ".length()));
            }
        };
    }

    private static void serve(Socket connection, Stall stall) throws IOException {
        write(connection, "220 ready\r\n");
        int number = 0;
        for (String command = readLine(connection); !command.equals("QUIT"); command = readLine(connection)) {
            if (command.startsWith("RCPT")) {
                number = Integer.parseInt(command.replaceAll("\\D", ""));
                stall.holdIfAsked(number, connection);
            } else if (command.equals("DATA")) {
                write(connection, "354 go on\r\n");
                while (!readLine(connection).equals(".")) {}
            }
            write(connection, "250 " + number + "\r\n");
        }
        write(connection, "221 bye\r\n");
    }
}
