package io.shenyu.executor.agent;

import com.unboundid.asn1.ASN1StreamReader;
import com.unboundid.ldap.protocol.LDAPMessage;
import com.unboundid.ldap.protocol.ProtocolOp;
import com.unboundid.ldap.protocol.SearchResultDoneProtocolOp;
import com.unboundid.ldap.protocol.SearchResultEntryProtocolOp;
import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.LDAPException;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Properties;
import javax.naming.Context;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;

/** JNDI's LDAP provider, with a context for each call, against a server that knows only searches. */
final class LdapClient {
    private LdapClient() {}

    static Client start(Rig rig) throws IOException {
        var settings = new Properties();
        settings.setProperty(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
        settings.setProperty("java.naming.ldap.version", "3"); // which needs no bind
        settings.setProperty(
                Context.PROVIDER_URL,
                "ldap://" + Rig.HOST + ":" + rig.serve(connection -> serve(connection, rig.stall)));
        return number -> {
            DirContext directory = new InitialDirContext(settings);
            try {
                return Integer.parseInt((String)
                        directory.getAttributes("cn=" + number).get("cn").get());
            } finally {
                directory.close();
            }
        };
    }

    private static void serve(Socket connection, Stall stall) throws IOException, LDAPException {
        LDAPMessage search = LDAPMessage.readFrom(new ASN1StreamReader(connection.getInputStream()), false);
        String name = search.getSearchRequestProtocolOp().getBaseDN();
        String number = name.substring("cn=".length());
        stall.holdIfAsked(Integer.parseInt(number), connection);
        for (ProtocolOp part : List.of(
                new SearchResultEntryProtocolOp(name, List.of(new Attribute("cn", number))),
                new SearchResultDoneProtocolOp(0, null, null, null))) {
            connection
                    .getOutputStream()
                    .write(new LDAPMessage(search.getMessageID(), part).encode().encode());
        }
        connection.getInputStream().readAllBytes();
    }
}
