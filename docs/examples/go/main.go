// A backend that sells a signed offer for one anonymous token, with no SDK: generate.sh makes all
// that it needs from the .proto files.
package main

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"

	pb "example.org/backend/pairgatev1"
)

func sell(ctx context.Context, server *grpc.ClientConn, offer, signature, token []byte) (string, error) {
	item := &pb.VerifyItem{KeyName: "offers", Message: offer, Signature: signature}
	verified, err := pb.NewVerificationServiceClient(server).Verify(ctx, &pb.VerifyRequest{Item: item})
	if err != nil {
		return "", err
	}
	if verdict := verified.GetVerdict(); !verdict.GetValid() {
		return "bad offer: " + shortName(verdict.GetReason(), "REASON_"), nil
	}

	// A call that fails may still have spent the token. Repeat it with this same context.
	spend := &pb.Spend{Token: token, Context: make([]byte, 16)}
	if _, err := rand.Read(spend.Context); err != nil {
		return "", err
	}
	request := &pb.RedeemRequest{KeyName: "tickets", Spend: spend}
	redeemed, err := pb.NewTokenServiceClient(server).Redeem(ctx, request)
	if err != nil {
		return "", err
	}
	if outcome := redeemed.GetRedemption().GetOutcome(); outcome != pb.RedeemOutcome_REDEEM_OUTCOME_ACCEPTED {
		return "bad token: " + shortName(outcome, "REDEEM_OUTCOME_"), nil
	}
	return "sold", nil
}

func shortName(value fmt.Stringer, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(value.String(), prefix))
}

func fromHex(text string) []byte {
	bytes, err := hex.DecodeString(text)
	if err != nil {
		log.Fatal(err)
	}
	return bytes
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: backend PROFILE OFFER SIGNATURE TOKEN")
	}
	server, err := connect(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()

	result, err := sell(ctx, server, []byte(os.Args[2]), fromHex(os.Args[3]), fromHex(os.Args[4]))
	if err != nil {
		// An outage or a missing grant says nothing against the customer.
		log.Fatal("no answer: ", err)
	}
	fmt.Println(result)
}
